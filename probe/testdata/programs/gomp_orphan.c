/* One library's parallel region calls functions of another's, which end in tail calls to its own runtime. That one has
 * no team, so they must not wait. Every library is built from this file. */
#include <omp.h>

enum { LENGTH = 100 };

static void fill(int *row) {
#pragma omp for
  for (int i = 0; i < LENGTH; i++) row[i] = 1;
}

static void await_tasks(int *row) {
  row[0]++;
#pragma omp taskwait
}

static void meet(int *row) {
  row[0]++;
#pragma omp barrier
}

void (*const kernels[])(int *) = {fill, await_tasks, meet, 0};

/* Only one of the two threads calls them. */
int run_kernels(void (*const *kernel)(int *)) {
  int row[LENGTH] = {0}, sum = 0;
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0)
      while (*kernel) (*kernel++)(row);
#pragma omp barrier
#pragma omp atomic
    sum++;
  }
  for (int i = 0; i < LENGTH; i++) sum += row[i];
  return sum;
}
