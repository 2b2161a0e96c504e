/* Works for a fraction of a microsecond between polls. Usage: mpi_polls test|yield POLLS [STEPS] */
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static double advance(double x, long steps) {
  for (long step = 0; step < steps; step++) x = x * 0.999999 + 1e-9;
  return x;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  long polls = argc > 2 ? strtol(argv[2], NULL, 10) : 1, steps = argc > 3 ? strtol(argv[3], NULL, 10) : 200;
  int yields = argc > 1 && strcmp(argv[1], "yield") == 0, rank, word, done;
  MPI_Request request;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  double x = 1, start = MPI_Wtime();
  for (long poll = 0; poll < polls; poll++) {
    x = advance(x, steps);
    if (yields) sched_yield();
    else MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
  if (!rank && x > 0) printf("nanoseconds: %.0f\n", 1e9 * (MPI_Wtime() - start));
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
