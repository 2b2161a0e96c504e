/* Ends receives that were truncated before the call, without asking for statuses. Rank 1 prints what MPI returned.
 * The argument is the thread level: single or multiple. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wstringop-overflow" /* MPICH's MPI_STATUSES_IGNORE */

#define WORLD MPI_COMM_WORLD
static int rank, data[2], fits[2], too_small;

static void truncated(int persistent, int testing) {
  MPI_Request requests[2];
  for (int tag = 1; rank == 0 && tag <= 2; tag++) MPI_Send(data, 2, MPI_INT, 1, tag, WORLD);
  MPI_Barrier(WORLD);
  if (rank == 0) return;
  MPI_Irecv(fits, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
  if (persistent) MPI_Recv_init(&too_small, 1, MPI_INT, 0, 2, WORLD, &requests[1]), MPI_Start(&requests[1]);
  else MPI_Irecv(&too_small, 1, MPI_INT, 0, 2, WORLD, &requests[1]);
  int done = 1;
  int code =
      testing ? MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE) : MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  printf("persistent %d, testing %d: code %d, done %d, freed %d\n", persistent, testing, code, done,
         requests[1] == MPI_REQUEST_NULL);
}

int main(int argc, char **argv) {
  int level = argc > 1 && !strcmp(argv[1], "multiple") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, level, &level);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  if (!freopen((char[]){'0' + rank, 0}, "w", stdout)) return 1;
  for (int way = 0; way < 4; way++) truncated(way & 1, way >> 1);
  return MPI_Finalize();
}
