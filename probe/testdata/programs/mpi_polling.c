/* One rank with several threads, which sends to itself. */
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wstringop-overflow" /* MPICH's MPI_STATUSES_IGNORE */

enum { TESTS = 100000, THREADS = 3, ROUNDS = 20, BATCH = 300 };
static MPI_Request request;
static int word, done;

static void test(void) { MPI_Test(&request, &done, MPI_STATUS_IGNORE); }

static void spins(void) {
  for (int i = 0; i < TESTS; i++) test(), MPI_Iprobe(0, 9, MPI_COMM_WORLD, &done, MPI_STATUS_IGNORE);
}

static void yields(void) {
  for (int i = 0; i < 50; i++) test(), sched_yield();
}

static void naps(void) {
  for (int i = 0; i < 50; i++) test(), usleep(200);
  test();
}

static long cpu_micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void work(void) {
  for (long end = cpu_micros() + 30; cpu_micros() < end;)
    for (volatile int i = 0; i < 1000;) i++;
}

static void works(void) {
  for (int i = 0; i < 3000; i++) test(), work();
}

static volatile double sum;

__attribute__((noinline)) static void little_work(void) {
  for (int i = 0; i < 50; i++) sum = sum + 1;
}

static void works_a_little(void) {
  for (long end = cpu_micros() + 200000; cpu_micros() < end;)
    for (int i = 0; i < 10000; i++) little_work(), test();
}

__attribute__((noinline)) static void work_between_yields(void) {
  for (int i = 0; i < 300; i++) sum = sum + 1;
}

static void works_and_yields(void) {
  for (long end = cpu_micros() + 200000; cpu_micros() < end;)
    for (int i = 0; i < 10; i++) work_between_yields(), sched_yield();
}

static void sleeps_once(void) { test(), usleep(1000); }

static void poll_by(void (*loop)(void)) {
  MPI_Irecv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  loop();
  MPI_Send(&done, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Threads get each other's handles as soon as those are free. Small sends share one. */
static void *exchange(void *tag) {
  MPI_Request requests[2 * BATCH];
  int words[BATCH];
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < BATCH; i++) MPI_Irecv(&words[i], 1, MPI_INT, 0, (long)tag, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < BATCH; i++) MPI_Isend(&word, 1, MPI_INT, 0, (long)tag, MPI_COMM_WORLD, &requests[BATCH + i]);
    MPI_Waitall(2 * BATCH, requests, MPI_STATUSES_IGNORE);
  }
  return NULL;
}

static jmp_buf out;
static void jump(MPI_Comm *communicator, int *code, ...) { (void)communicator, (void)code, longjmp(out, 1); }

static void after_jump(void) {
  volatile char deeper[4096];
  deeper[0] = 0;
  if (!deeper[0]) MPI_Barrier(MPI_COMM_SELF);
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &level);
  if (argc > 1) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(jump, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    if (!setjmp(out)) MPI_Send(&word, 1, MPI_INT, 7, 0, MPI_COMM_WORLD);
    after_jump();
    return MPI_Finalize();
  }
  if (level != MPI_THREAD_MULTIPLE) return 1;
  poll_by(spins), poll_by(yields), poll_by(naps), poll_by(works), poll_by(sleeps_once);
  poll_by(works_a_little), works_and_yields();
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, exchange, (void *)(i + 1));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  return MPI_Finalize();
}
