/* Each rank ends up in a wait that never ends. With `abort`, rank 0 aborts at the first line of
 * its input, and with `end` all just end. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (argc > 1 && !strcmp(argv[1], "end")) return MPI_Finalize();
  if (rank == 0 && argc > 1) {
    getchar();
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
  pthread_mutex_lock(&lock);
  return pthread_mutex_lock(&lock);
}
