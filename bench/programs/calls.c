/* Makes calls of small functions, and prints how long they took. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define UNSEEN __attribute__((no_instrument_function))
#define APART __attribute__((noinline))

static volatile uint64_t total;

APART static void add(uint64_t amount) { total += amount; }
APART static uint64_t twice(uint64_t amount) { return add(amount), add(amount), total; }
APART static void step(uint64_t amount) { total ^= twice(amount); }
enum { CALLS_IN_A_STEP = 4 };

UNSEEN static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The clock is timed in the same run, so that the ratio holds on a machine whose speed varies. */
int main(int argc, char **argv) {
  enum { CLOCK_PAIRS = 200000 };
  if (argc != 2) return fprintf(stderr, "usage: %s CALLS\n", argv[0]), 2;
  long calls = strtol(argv[1], NULL, 10);
  double start = nanoseconds();
  for (long i = 0; i < calls / CALLS_IN_A_STEP; i++) step(i);
  double called = nanoseconds();
  for (int i = 0; i < 2 * CLOCK_PAIRS; i++) total = __builtin_ia32_rdtsc();
  double pair = (nanoseconds() - called) / CLOCK_PAIRS;
  printf("nanoseconds: %.0f\nclock pairs: %.0f\n", called - start, (called - start) / pair);
  return 0;
}
