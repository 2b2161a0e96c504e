/* Two fibers make MPI calls. The first switches to the second inside MPI_Waitall, from a generalised request's
 * callback, as a library that is built on user-level threads does when it must wait. The argument says where the second
 * one's stack lies: "upward" or "downward" of the first's, or with both "local" to main. With "moving", the first fiber
 * goes on in another thread. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wstringop-overflow" /* MPICH's MPI_STATUSES_IGNORE */

enum { STACK_SIZE = 1 << 19, MANY = 300 };

static ucontext_t first, second, home, caller_of_first;
static int moves, switched;

static int query(void *unused, MPI_Status *status) {
  (void)unused;
  if (!switched++) swapcontext(&first, &second);
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int release(void *unused) { return (void)unused, MPI_SUCCESS; }
static int cancel(void *unused, int complete) { return (void)unused, (void)complete, MPI_SUCCESS; }

static void wait_and_switch(void) {
  int sent = 7, got = 0;
  MPI_Request requests[3];
  MPI_Status statuses[3];
  MPI_Grequest_start(query, release, cancel, NULL, &requests[0]);
  MPI_Grequest_complete(requests[0]);
  MPI_Irecv(&got, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&sent, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[2]);
  if (MPI_Waitall(3, requests, statuses) || got != sent) abort();
  setcontext(&caller_of_first);
}

/* It has more requests than the suspended call, so the probe needs more room for them. */
static void send_many(void) {
  static int data[2 * MANY];
  static MPI_Request requests[2 * MANY];
  for (int i = 0; i < MANY; i++) {
    MPI_Irecv(&data[i], 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &requests[i]);
    MPI_Isend(&data[MANY + i], 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &requests[MANY + i]);
  }
  if (MPI_Waitall(2 * MANY, requests, MPI_STATUSES_IGNORE)) abort();
}

static void *resume_first(void *unused) { return swapcontext(&caller_of_first, &first), unused; }

static void make(ucontext_t *fiber, char *stack, void (*routine)(void)) {
  getcontext(fiber);
  fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
  fiber->uc_link = &home;
  makecontext(fiber, routine, 0);
}

int main(int argc, char **argv) {
  int level, upward = !strcmp(argv[1], "upward");
  char local[2 * STACK_SIZE], *stacks = strcmp(argv[1], "local") ? malloc(sizeof local) : local;
  moves = !strcmp(argv[1], "moving");
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  make(&first, stacks + !upward * STACK_SIZE, wait_and_switch);
  make(&second, stacks + upward * STACK_SIZE, send_many);
  swapcontext(&home, &first);
  pthread_t other;
  if (moves) pthread_create(&other, NULL, resume_first, NULL), pthread_join(other, NULL);
  else resume_first(NULL);
  return MPI_Finalize();
}
