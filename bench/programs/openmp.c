// Usage: openmp regions|barriers COUNT. Prints the nanoseconds that so many take in a team of two.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef _OPENMP // as when it is linted
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#endif

static double nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void regions(long count) {
  for (long i = 0; i < count; i++) {
#pragma omp parallel num_threads(2)
    __asm__ volatile(""); // keeps the compiler from dropping the region
  }
}

static void barriers(long count) {
#pragma omp parallel num_threads(2)
  for (long i = 0; i < count; i++) {
#pragma omp barrier
  }
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  void (*repeat)(long) = strcmp(argv[1], "barriers") == 0 ? barriers : regions;

  repeat(1000); // keeps the second thread's start and a tracer's first-use work off the clock
  double start = nanos();
  repeat(strtol(argv[2], NULL, 10));
  printf("nanoseconds: %.0f\n", nanos() - start);
  return 0;
}
