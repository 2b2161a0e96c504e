/* Two ranks pass 8 bytes back and forth. Usage: mpi_round_trip COUNT */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 1000 };

static void round_trips(int rank, long count) {
  double word = 0;
  for (long i = 0; i < count; i++) {
    if (rank == 0) MPI_Send(&word, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&word, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(&word, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  round_trips(rank, WARM_UP);
  double start = MPI_Wtime();
  round_trips(rank, argc > 1 ? strtol(argv[1], NULL, 10) : 0);
  if (rank == 0) printf("nanoseconds: %.0f\n", (MPI_Wtime() - start) * 1e9);
  return MPI_Finalize();
}
