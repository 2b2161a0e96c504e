/* The main thread spins, in the way that its argument names, while another runs `awaited`. It prints for how long. */
#include "work.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WORK(awaited)
WORK(decoy)

#ifdef __x86_64__
#define RELAX() __builtin_ia32_pause()
#else
#define RELAX() __asm__ volatile("yield")
#endif

static atomic_int taken;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t start;

static void on_flag(void) {
  while (taken) continue;
}

static void on_flag_pausing(void) {
  while (taken) RELAX();
}

static void bounded(void) {
  for (long tries = 0; tries < 1L << 40; tries++)
    if (!taken) return;
}

static void test_and_set(void) {
  while (atomic_exchange(&taken, 1)) continue;
}

static void test_and_set_pausing(void) {
  while (atomic_exchange(&taken, 1)) RELAX();
}

static void try_lock(void) {
  while (pthread_mutex_trylock(&mutex)) continue;
  pthread_mutex_unlock(&mutex);
}

static void try_lock_pausing(void) {
  while (pthread_mutex_trylock(&mutex)) RELAX();
  pthread_mutex_unlock(&mutex);
}

static const struct {
  const char *name;
  void (*wait)(void);
} ways[] = {{"flag", on_flag},
            {"flag-pausing", on_flag_pausing},
            {"bounded", bounded},
            {"test-and-set", test_and_set},
            {"test-and-set-pausing", test_and_set_pausing},
            {"try-lock", try_lock},
            {"try-lock-pausing", try_lock_pausing}};

static int rounds;

static void *hold(void *unused) {
  for (int round = 0; round < rounds; round++) {
    pthread_mutex_lock(&mutex);
    taken = 1;
    pthread_barrier_wait(&start);
    awaited(20 + round % 5);
    taken = 0;
    pthread_mutex_unlock(&mutex);
    decoy(5);
    pthread_barrier_wait(&start);
  }
  return unused;
}

int main(int argc, char **argv) {
  for (size_t way = 0; argc == 3 && way < sizeof ways / sizeof *ways; way++) {
    if (strcmp(argv[1], ways[way].name)) continue;
    pthread_t holder;
    long spun = 0;
    rounds = atoi(argv[2]);
    pthread_barrier_init(&start, NULL, 2);
    pthread_create(&holder, NULL, hold, NULL);
    for (int round = 0; round < rounds; round++) {
      pthread_barrier_wait(&start);
      spun -= micros_of(CLOCK_MONOTONIC);
      ways[way].wait();
      spun += micros_of(CLOCK_MONOTONIC);
      decoy(5);
      pthread_barrier_wait(&start);
    }
    pthread_join(holder, NULL);
    return printf("%f\n", (double)spun / 1e6) < 0;
  }
  return 2;
}
