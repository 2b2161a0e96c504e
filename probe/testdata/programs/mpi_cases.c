/* Runs the cases that its arguments name. Each prints what the program can see of its calls. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wstringop-overflow" /* MPICH's MPI_STATUSES_IGNORE */

#define WORLD MPI_COMM_WORLD
static int rank, other, data[64], more[64];
static MPI_Request requests[3];
static MPI_Status statuses[3];

static void show(const char *what, int code, const MPI_Status *status) {
  int class;
  MPI_Error_class(code, &class);
  printf("%s: class %d, source %d, tag %d\n", what, class, status->MPI_SOURCE, status->MPI_TAG);
}

static void blocking(void) {
  MPI_Datatype triple;
  MPI_Message message;
  MPI_Type_contiguous(3, MPI_INT, &triple);
  MPI_Type_commit(&triple);
  if (rank == 0) {
    MPI_Send(data, 2, triple, 1, 1, WORLD);
    MPI_Ssend(data, 0, MPI_INT, 1, 2, WORLD);
    MPI_Send(data, 1, MPI_DOUBLE, 1, 3, WORLD);
    MPI_Send(data, 1, MPI_INT, 1, 4, WORLD);
    MPI_Send(data, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD);
  } else {
    show("wildcard", MPI_Recv(data, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, statuses), statuses);
    MPI_Recv(data, 64, MPI_INT, 0, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(0, 3, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(data, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    for (int found = 0; !found;) MPI_Improbe(0, 4, WORLD, &found, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(data, 1, MPI_INT, &message, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    show("nobody", MPI_Recv(data, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD, statuses), statuses);
  }
  MPI_Sendrecv(data, 1 + rank, MPI_INT, other, 6, more, 64, MPI_INT, other, 6, WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(data, 1, MPI_INT, rank ? MPI_PROC_NULL : 1, 7, rank ? 0 : MPI_PROC_NULL, 7, WORLD, statuses);
}

/* A null request comes first, so that indices and places differ. */
static void start(int tag) {
  requests[0] = MPI_REQUEST_NULL;
  if (rank == 0) MPI_Issend(data, 1, MPI_INT, 1, tag, WORLD, &requests[1]);
  else MPI_Irecv(data, 64, MPI_INT, tag % 2 ? 0 : MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
}

static void completions(void) {
  int done, index, indices[2];
  start(1), MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  start(2), MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  start(3), MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  start(4), MPI_Waitsome(2, requests, &done, indices, statuses);
  if (rank == 1) show("some", 0, statuses);
  for (start(5), done = 0; !done;) MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
  for (start(6), done = 0; !done;) MPI_Testall(2, requests, &done, statuses);
  for (start(7), done = 0; !done;) MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
  for (start(8), done = 0; !done;) MPI_Testsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
  for (start(9), done = 0; !done;) MPI_Request_get_status(requests[1], &done, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  MPI_Waitall(0, NULL, MPI_STATUSES_IGNORE);
}

static void lifetimes(void) {
  if (rank == 0) MPI_Ssend_init(data, 2, MPI_INT, 1, 1, WORLD, requests);
  else MPI_Recv_init(data, 2, MPI_INT, 0, 1, WORLD, requests);
  MPI_Recv_init(data, 1, MPI_INT, MPI_PROC_NULL, 1, WORLD, &requests[1]);
  MPI_Start(requests), MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Startall(2, requests), MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);

  MPI_Irecv(data, 1, MPI_INT, other, 99, WORLD, requests);
  MPI_Cancel(requests), MPI_Wait(requests, MPI_STATUS_IGNORE);

  if (rank == 0) MPI_Issend(data, 1, MPI_INT, 1, 2, WORLD, requests), MPI_Request_free(requests);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Recv(data, 1, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
}

static void errors(void) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  int codes[8] = {MPI_Send(data, 1, MPI_INT, 7, 1, WORLD), MPI_Bcast(data, 1, MPI_DATATYPE_NULL, 0, WORLD),
                  MPI_Barrier(MPI_COMM_NULL), MPI_Wait(NULL, MPI_STATUS_IGNORE), MPI_Comm_free(&(MPI_Comm){WORLD})};
  for (int tag = 1; rank == 0 && tag <= 4; tag++) MPI_Send(data, 2, MPI_INT, 1, tag, WORLD);
  if (rank == 1) {
    codes[5] = MPI_Recv(data, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, 1, MPI_INT, 0, 2, WORLD, requests);
    codes[6] = MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Irecv(more, 2, MPI_INT, 0, 3, WORLD, &requests[0]);
    MPI_Irecv(data, 1, MPI_INT, 0, 4, WORLD, &requests[1]);
    codes[7] = MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  for (int i = 0; i < 8; i++) MPI_Error_class(codes[i], &codes[i]), printf("error %d: class %d\n", i, codes[i]);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* Arguments that MPI ignores are invalid, so that the probe would fail if it looked at them. */
static void collectives(void) {
  int counts[] = {1, 2}, places[] = {0, 8}, twos[] = {2, 2}, byte_places[] = {0, 32}, one_empty[] = {0, 1};
  MPI_Datatype none = MPI_DATATYPE_NULL, types[] = {MPI_INT, MPI_INT};
  void *own = rank ? MPI_IN_PLACE : data;
  more[0] = rank + 1;
  MPI_Allreduce(MPI_IN_PLACE, more, 1, MPI_INT, MPI_SUM, WORLD);
  printf("sum %d\n", more[0]);
  MPI_Allreduce(data, more, 0, MPI_INT, MPI_SUM, WORLD);
  MPI_Bcast(data, 3, MPI_INT, 1, WORLD);
  MPI_Reduce(own, more, 2, MPI_INT, MPI_SUM, 1, WORLD);
  MPI_Gather(own, 1, rank ? none : MPI_INT, more, 1, rank ? MPI_INT : none, 1, WORLD);
  MPI_Gatherv(own, 1, rank ? none : MPI_INT, more, rank ? counts : NULL, places, rank ? MPI_INT : none, 1, WORLD);
  MPI_Scatter(more, 1, rank ? MPI_INT : none, own, 1, rank ? none : MPI_INT, 1, WORLD);
  MPI_Scatterv(more, rank ? counts : NULL, places, rank ? MPI_INT : none, own, 1, rank ? none : MPI_INT, 1, WORLD);
  MPI_Allgather(MPI_IN_PLACE, 5, none, more, 1, MPI_INT, WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 5, none, more, counts, places, MPI_INT, WORLD);
  MPI_Allgatherv(data, rank, MPI_INT, more, one_empty, places, MPI_INT, WORLD);
  MPI_Alltoall(data, 2, MPI_INT, more, 2, MPI_INT, WORLD);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, none, more, twos, places, MPI_INT, WORLD);
  MPI_Alltoallw(data, twos, byte_places, types, more, twos, byte_places, types, WORLD);
  MPI_Reduce_scatter(data, more, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(data, more, 1, MPI_INT, MPI_SUM, WORLD);
  MPI_Scan(data, more, 1, MPI_INT, MPI_SUM, WORLD);
  MPI_Exscan(data, more, 1, MPI_INT, MPI_SUM, WORLD);
  MPI_Ibarrier(WORLD, &requests[0]);
  MPI_Iallreduce(data, more, 1, MPI_INT, MPI_SUM, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
  MPI_Neighbor_allgather(data, 1, MPI_INT, more, 1, MPI_INT, line);
  MPI_Neighbor_alltoallv(data, twos, places, MPI_INT, more, twos, places, MPI_INT, line);
  MPI_Comm_free(&line);
}

static void windows(void) {
  MPI_Win window;
  MPI_Group world, peer;
  int *memory;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, 1, &other, &peer);
  MPI_Win_allocate(sizeof data, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, other, 0, 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  printf("put %d\n", *memory);
  if (rank == 0) MPI_Win_start(peer, 0, window), MPI_Win_complete(window);
  else MPI_Win_post(peer, 0, window), MPI_Win_wait(window);
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
  MPI_Rget_accumulate(data, 1, MPI_INT, more, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_NO_OP, window, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Win_flush(other, window);
  MPI_Win_unlock(other, window);
  printf("got %d\n", more[0]);
  MPI_Win_free(&window);
}

static void files(void) {
  MPI_File file;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_read_at(file, other * sizeof rank, data, 1, MPI_INT, MPI_STATUS_IGNORE);
  printf("read %d\n", data[0]);
  MPI_File_close(&file);
}

static void forks(void) {
  fflush(stdout);
  if (!fork()) _exit(0);
  wait(NULL);
}

static int free_inner(MPI_Comm outer, int key, void *inner, void *state) {
  (void)outer, (void)key, (void)state;
  return MPI_Comm_free(inner);
}

/* For three ranks. */
static void groups(void) {
  MPI_Comm reversed, copy, inner, side, both, merged;
  MPI_Group world, ends;
  int key;
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  if (rank == 0) MPI_Send(data, 1, MPI_INT, 0, 1, reversed);
  if (rank == 2) MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 1, reversed, MPI_STATUS_IGNORE);
  MPI_Comm_dup(reversed, &copy), MPI_Comm_dup(copy, &inner);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_inner, &key, NULL);
  MPI_Comm_set_attr(copy, key, &inner);
  MPI_Comm_free(&copy);
  MPI_Comm_idup(reversed, &copy, requests), MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Barrier(copy);

  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, 2, (int[]){2, 0}, &ends);
  MPI_Comm_create(WORLD, ends, &side);
  if (rank != 1) MPI_Comm_free(&side), MPI_Comm_create_group(WORLD, ends, 5, &side);
  else side = MPI_COMM_SELF;
  MPI_Intercomm_create(side, 0, WORLD, rank == 1 ? 2 : 1, 6, &both);
  if (rank == 0) MPI_Send(data, 1, MPI_INT, 0, 2, both);
  if (rank == 1) MPI_Recv(data, 1, MPI_INT, 1, 2, both, MPI_STATUS_IGNORE);
  MPI_Bcast(data, 1, MPI_INT, (int[]){MPI_ROOT, 1, MPI_PROC_NULL}[rank], both);
  MPI_Intercomm_merge(both, rank != 1, &merged);
  MPI_Barrier(merged);
}

#if MPI_VERSION >= 4
static void newer(void) {
  MPI_Count counts[] = {1, 2};
  MPI_Aint places[] = {0, 8};
  MPI_Isendrecv(data, 2, MPI_INT, other, 1, more, 2, MPI_INT, other, 1, WORLD, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Allgatherv_c(MPI_IN_PLACE, 0, MPI_INT, more, counts, places, MPI_INT, WORLD);
  MPI_Allreduce_init(data, more, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
  for (int i = 0; i < 2; i++) MPI_Start(requests), MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Request_free(requests);
}
#endif

#ifdef OPEN_MPI
static void extensions(void) {
#ifdef OMPI_HAVE_MPI_EXT_PCOLLREQ
  MPIX_Allreduce_init(data, more, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
#else /* They are standard since MPI 4. */
  MPI_Allreduce_init(data, more, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
#endif
  MPI_Start(requests), MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Request_free(requests);
}
#endif

static void aborts(void) {
  if (rank == 0) MPI_Sendrecv_replace(data, 1, MPI_INT, 1, 1, 1, 1, WORLD, MPI_STATUS_IGNORE);
  else MPI_Recv(data, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE), MPI_Abort(WORLD, 3);
  pause(); /* MPICH 5's MPI_Abort may return before the launcher has ended the job. */
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  /* The launcher would mix the ranks' lines. */
  if (!freopen((char[]){'0' + rank, 0}, "w", stdout)) return 1;
#define CASE(name)                                                                                                     \
  if (!strcmp(argv[i], #name)) name()
  for (int i = 1; i < argc; i++) {
    CASE(blocking);
    CASE(completions);
    CASE(lifetimes);
    CASE(errors);
    CASE(collectives);
    CASE(windows);
    CASE(files);
    CASE(forks);
    CASE(groups);
    CASE(aborts);
#ifdef OPEN_MPI
    CASE(extensions);
#endif
#if MPI_VERSION >= 4
    CASE(newer);
#endif
  }
  return MPI_Finalize();
}
