/* Runs for as long as a test needs: `longrun MODE ROUNDS`. With 0 rounds, it runs until its input ends. */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNSEEN __attribute__((no_instrument_function))
#define NOINLINE __attribute__((noinline))

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t meeting;
static volatile int done;
static long rounds;

UNSEEN static inline void spin(long count) {
  for (volatile long i = 0; i < count; i++) continue;
}

UNSEEN static int goes_on(long round) {
  return rounds ? round < rounds : round % 64 || !poll(&(struct pollfd){0, POLLIN, 0}, 1, 0);
}

NOINLINE void heavy_step(void) { spin(40000); }
NOINLINE void light_step(void) { spin(2000); }

static void *partner(void *unused) {
  for (;;) {
    pthread_barrier_wait(&meeting);
    if (done) return unused;
    light_step();
    pthread_barrier_wait(&meeting);
  }
}

NOINLINE void *stuck_at_gate(void *unused) {
  pthread_mutex_lock(&gate);
  pthread_mutex_unlock(&gate);
  return unused;
}

static void *brief(void *unused) { return light_step(), unused; }

static void meet(void) {
  pthread_t other;
  pthread_barrier_init(&meeting, NULL, 2);
  pthread_create(&other, NULL, partner, NULL);
  for (long round = 0; goes_on(round); round++) {
    pthread_barrier_wait(&meeting);
    heavy_step();
    pthread_barrier_wait(&meeting);
  }
  done = 1;
  pthread_barrier_wait(&meeting);
  pthread_join(other, NULL);
}

static void start_threads(void) {
  for (long round = 0; goes_on(round); round++) {
    pthread_t other;
    pthread_create(&other, NULL, brief, NULL);
    pthread_join(other, NULL);
    heavy_step();
  }
}

static void start_children(void) {
  for (long round = 0; goes_on(round); round++) {
    if (!fork()) _exit((heavy_step(), 0));
    wait(NULL);
  }
}

int main(int count, char **arguments) {
  pthread_t waiter;
  rounds = count > 2 ? atol(arguments[2]) : 0;
  pthread_mutex_lock(&gate);
  pthread_create(&waiter, NULL, stuck_at_gate, NULL);
  while (__atomic_load_n(&gate.__data.__lock, __ATOMIC_RELAXED) < 2) usleep(1000);
  puts("ready");
  fflush(stdout);
  if (!strcmp(arguments[1], "meet")) meet();
  if (!strcmp(arguments[1], "threads")) start_threads();
  if (!strcmp(arguments[1], "children")) start_children();
  if (!strcmp(arguments[1], "hang")) pthread_join(waiter, NULL);
  pthread_mutex_unlock(&gate);
  return pthread_join(waiter, NULL);
}
