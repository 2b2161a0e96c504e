/* `longrun MODE ROUNDS` runs a loop while a thread is stuck at a lock. With 0 rounds, it runs until its input ends. */
#include "await_room.h"
#include <holdup.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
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
static long rounds, headroom = 24000;

#define SPIN(count) for (volatile long i = 0; i < (count); i++)
NOINLINE void heavy_step(void) { SPIN(10000); }
NOINLINE void light_step(void) { SPIN(500); }

UNSEEN static int goes_on(long round) {
  if (rounds) await_room(headroom);
  return rounds ? round < rounds : round % 64 || !poll(&(struct pollfd){0, POLLIN, 0}, 1, 0);
}

static void *partner(void *unused) {
  for (; pthread_barrier_wait(&meeting), !done; pthread_barrier_wait(&meeting)) light_step();
  return unused;
}

NOINLINE void *stuck_at_gate(void *unused) {
  pthread_mutex_lock(&gate);
  pthread_mutex_unlock(&gate);
  return unused;
}

static void *brief(void *unused) { return light_step(), unused; }

NOINLINE void one_round(const char *mode, long round) {
  pthread_t other;
  char name[200];
  if (!strcmp(mode, "meet")) {
    pthread_barrier_wait(&meeting);
    heavy_step();
    pthread_barrier_wait(&meeting);
  } else if (!strcmp(mode, "threads")) {
    pthread_create(&other, NULL, brief, NULL);
    heavy_step();
    pthread_join(other, NULL);
  } else if (!strcmp(mode, "children")) {
    if (!fork()) light_step(), _exit(0);
    heavy_step();
    wait(NULL);
  } else if (!strcmp(mode, "names")) {
    snprintf(name, sizeof name, "request %150ld", round);
    holdup_mark(name);
    usleep(200); /* names of the last 20 ms are always kept, and must fit */
    for (int i = 0; i < 8; i++) light_step();
    heavy_step();
  } else {
    for (int i = 0; i < 50; i++) light_step();
    heavy_step();
  }
}

/* A cut is where the chunk of one of them ends, and anywhere among the events of the others. */
UNSEEN static void start_siblings(void) {
  enum { SIBLINGS = 8 };
  headroom += SIBLINGS * 8192; /* each may take several chunks at once */
  for (int i = 0; i < SIBLINGS; i++) {
    if (await_room(headroom), fork()) continue;
    for (long round = 0; goes_on(round); round++) light_step(), light_step();
    _exit(0);
  }
}

int main(int count, char **arguments) {
  const char *mode = arguments[1];
  int meets = !strcmp(mode, "meet");
  pthread_t waiter, other;
  rounds = count > 2 ? atol(arguments[2]) : 0;
  pthread_mutex_lock(&gate);
  pthread_create(&waiter, NULL, stuck_at_gate, NULL);
  while (__atomic_load_n(&gate.__data.__lock, __ATOMIC_RELAXED) < 2) usleep(1000);
  pthread_barrier_init(&meeting, NULL, 2);
  if (meets) pthread_create(&other, NULL, partner, NULL);
  puts("ready");
  fflush(stdout);
  if (!strcmp(mode, "hang")) return getchar(), 0;
  holdup_enter("all rounds");
  if (!strcmp(mode, "siblings")) start_siblings();
  for (long round = 0; goes_on(round); round++) one_round(mode, round);
  holdup_leave();
  while (wait(NULL) > 0) continue;
  done = 1;
  if (meets) pthread_barrier_wait(&meeting), pthread_join(other, NULL);
  pthread_mutex_unlock(&gate);
  return pthread_join(waiter, NULL);
}
