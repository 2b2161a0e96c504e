// Usage: wrapped CALLS. Prints the nanoseconds that so many calls of a trivial function of zlib take.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <zlib.h>

static double nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void call_zlib(long calls) {
  for (long i = 0; i < calls; i++) compressBound(i);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long calls = strtol(argv[1], NULL, 10);
  call_zlib(1000); // keeps symbol binding and a tracer's first-use work off the clock
  double start = nanos();
  call_zlib(calls);
  printf("nanoseconds: %.0f\n", nanos() - start);
  return 0;
}
