#pragma once
#include <time.h>

// A macro, so that the time is in the function itself. The counter keeps the compiler from merging them.
#define WORK(name)                                                                                                     \
  static volatile int name##_steps;                                                                                    \
  __attribute__((noinline)) void name(int milliseconds) {                                                              \
    struct timespec start, now;                                                                                        \
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);                                                                    \
    do {                                                                                                               \
      for (volatile int spin = 0; spin < 20000;) spin = spin + 1;                                                      \
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);                                                                    \
    } while ((now.tv_sec - start.tv_sec) * 1000000000L + now.tv_nsec - start.tv_nsec < milliseconds * 1000000L);       \
    name##_steps = name##_steps + 1;                                                                                   \
  }
