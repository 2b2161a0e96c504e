#pragma once
#include <time.h>

static inline long micros_of(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

// A macro, so that the time is in the function itself. The counter keeps the compiler from merging them.
// It seldom reads the CPU clock, as each read lets a busy kernel preempt the thread between ticks.
#define WORK(name)                                                                                                     \
  static volatile int name##_steps;                                                                                    \
  __attribute__((noinline)) void name(int milliseconds) {                                                              \
    long end = micros_of(CLOCK_THREAD_CPUTIME_ID) + milliseconds * 1000L;                                              \
    for (long left; (left = end - micros_of(CLOCK_THREAD_CPUTIME_ID)) > 0;)                                            \
      for (long until = micros_of(CLOCK_MONOTONIC) + left; micros_of(CLOCK_MONOTONIC) < until;)                        \
        for (volatile int spin = 0; spin < 100000;) spin = spin + 1;                                                   \
    name##_steps = name##_steps + 1;                                                                                   \
  }
