/* Makes calls of small functions, or reads the clock twice for each. Prints the nanoseconds of one. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

int main(int argc, char **argv) {
  if (argc != 3) return fprintf(stderr, "usage: %s calls|clock COUNT\n", argv[0]), 2;
  long count = strtol(argv[2], NULL, 10);
  double start = nanoseconds();
  if (!strcmp(argv[1], "clock"))
    for (long i = 0; i < 2 * count; i++) total = __builtin_ia32_rdtsc();
  else
    for (long i = 0; i < count / CALLS_IN_A_STEP; i++) step(i);
  printf("%.3f ns\n", (nanoseconds() - start) / (double)count);
  return 0;
}
