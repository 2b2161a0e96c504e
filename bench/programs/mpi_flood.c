/* One rank sends itself small messages as fast as it can, and prints the time at which it ends. Usage: mpi_flood COUNT
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int out = 0, in;
  MPI_Request requests[2];
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
    MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  int code = MPI_Finalize();
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("ended: %ld.%09ld\n", (long)now.tv_sec, now.tv_nsec);
  return code;
}
