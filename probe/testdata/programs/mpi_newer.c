/* What MPI 4 and later added. Two ranks run the case that the argument names, which starts and ends MPI itself. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wstringop-overflow" /* MPICH's MPI_STATUSES_IGNORE */

#define WORLD MPI_COMM_WORLD
static int rank, data[64], more[64];
static MPI_Request requests[3];

static void exchange(MPI_Comm communicator) {
  MPI_Comm_rank(communicator, &rank);
  if (rank == 0) MPI_Send(data, 1, MPI_INT, 1, 1, communicator);
  else MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 1, communicator, MPI_STATUS_IGNORE);
}

static MPI_Session open_session(void) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  return session;
}

/* The communicator has the ranks in reverse, so that the probe must translate them. */
static void use_session(MPI_Session session) {
  MPI_Group world, reversed;
  MPI_Comm communicator;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
  MPI_Group_incl(world, 2, (int[]){1, 0}, &reversed);
  MPI_Comm_create_from_group(reversed, "reversed", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &communicator);
  exchange(communicator);
  MPI_Comm_free(&communicator);
  MPI_Group_free(&reversed);
  MPI_Group_free(&world);
}

/* The second outlives the first, and a third starts when both are over. */
static void only_sessions(void) {
  MPI_Session first = open_session(), second = open_session();
  MPI_Session_finalize(&first);
  use_session(second);
  MPI_Session_finalize(&second);
  MPI_Session third = open_session();
  use_session(third);
  MPI_Session_finalize(&third);
}

static void session_around_world(void) {
  MPI_Session session = open_session();
  MPI_Init(NULL, NULL);
  exchange(WORLD);
  use_session(session);
  MPI_Finalize();
  use_session(session);
  MPI_Session_finalize(&session);
}

/* Two partitioned messages and a plain one have the same tag. The sides divide them differently, and start them in
 * different orders. */
static void partitioned(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  if (rank == 0) {
    MPI_Psend_init(data, 4, 2, MPI_INT, 1, 1, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(more, 2, 1, MPI_INT, 1, 1, WORLD, MPI_INFO_NULL, &requests[1]);
  } else {
    MPI_Precv_init(data, 2, 4, MPI_INT, 0, 1, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(more, 2, 1, MPI_INT, 0, 1, WORLD, MPI_INFO_NULL, &requests[1]);
  }
  for (int round = 0; round < 2; round++) {
    MPI_Start(&requests[rank]);
    MPI_Start(&requests[!rank]);
    exchange(WORLD);
    if (rank == 0) {
      MPI_Pready_range(1, 2, requests[0]);
      MPI_Pready_list(2, (int[]){1, 0}, requests[1]);
      MPI_Pready(3, requests[0]);
      MPI_Pready(0, requests[0]);
    }
    for (int arrived = rank == 0; !arrived;) MPI_Parrived(requests[0], 1, &arrived);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Finalize();
}

static void wildcard_sendrecv(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Isendrecv(data, 1, MPI_INT, !rank, 5 + rank, more, 9, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, requests);
  MPI_Waitall(1, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}

#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
/* A null request comes first, so that indices and places differ. */
static void start(int tag) {
  requests[0] = MPI_REQUEST_NULL;
  if (rank == 0) MPI_Issend(data, 1, MPI_INT, 1, tag, WORLD, &requests[1]);
  else MPI_Irecv(data, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
}

static void statuses(void) {
  int done, indices[2];
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  for (start(1), done = 0; !done;) MPI_Request_get_status_all(2, requests, &done, MPI_STATUSES_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  for (start(2), done = 0; !done;) MPI_Request_get_status_any(2, requests, indices, &done, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  for (start(3), done = 0; !done;) MPI_Request_get_status_some(2, requests, &done, indices, MPI_STATUSES_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Buffer_flush();
  MPI_Finalize();
}
#endif

int main(int argc, char **argv) {
#define CASE(name)                                                                                                     \
  if (argc > 1 && !strcmp(argv[1], #name)) return name(), 0
  CASE(only_sessions);
  CASE(session_around_world);
  CASE(partitioned);
  CASE(wildcard_sendrecv);
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
  CASE(statuses);
#endif
  return 1;
}
