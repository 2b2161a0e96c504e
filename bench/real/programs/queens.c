/* Counts the ways to place twelve queens, with a task for each queen in the first rows. Usage: queens ROWS */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 12 };

struct board {
  signed char columns[SIZE];
};

static int rows_with_tasks;

static int is_safe(const struct board *board, int row, int column) {
  for (int above = 0; above < row; above++) {
    int apart = abs(board->columns[above] - column);
    if (apart == 0 || apart == row - above) return 0;
  }
  return 1;
}

static long place(struct board board, int row) {
  long counts[SIZE] = {0}, total = 0;
  if (row == SIZE) return 1;
  for (int column = 0; column < SIZE; column++) {
    board.columns[row] = (signed char)column;
    if (row < rows_with_tasks) {
#pragma omp task shared(counts) firstprivate(board)
      counts[column] = is_safe(&board, row, column) ? place(board, row + 1) : 0;
    } else if (is_safe(&board, row, column)) {
      counts[column] = place(board, row + 1);
    }
  }
  if (row < rows_with_tasks) {
#pragma omp taskwait
  }
  for (int column = 0; column < SIZE; column++) total += counts[column];
  return total;
}

int main(int argc, char **argv) {
  long solutions = 0;
  rows_with_tasks = argc > 1 ? (int)strtol(argv[1], NULL, 10) : SIZE;
#pragma omp parallel
#pragma omp single
  solutions = place((struct board){{0}}, 0);
  printf("%ld\n", solutions);
}
