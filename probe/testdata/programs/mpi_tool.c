/* Another PMPI tool, which also communicates by itself. */
#include <mpi.h>
#include <stdio.h>

static int sends;

int MPI_Send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm communicator) {
  sends++;
  return PMPI_Send(data, count, type, peer, tag, communicator);
}

int MPI_Comm_split(MPI_Comm parent, int colour, int key, MPI_Comm *made) {
  return PMPI_Comm_split(parent, colour, key, made);
}

int MPI_Finalize(void) {
  PMPI_Allreduce(MPI_IN_PLACE, &sends, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("the tool saw %d sends\n", sends);
  return PMPI_Finalize();
}
