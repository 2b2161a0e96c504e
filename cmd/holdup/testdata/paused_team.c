/* Pauses around many parallel regions, and resumes inside one of them and between two. */
#include <holdup.h>
#include <omp.h>
#include <time.h>

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

#define BURN(seconds)                                                                                                  \
  for (double end = cpu_seconds() + (seconds); cpu_seconds() < end;)                                                   \
    for (volatile int i = 0; i < 200000; i++) continue

__attribute__((noinline)) void unrecorded_work(void) { BURN(0.05); }
__attribute__((noinline)) void serial_work(void) { BURN(0.1); }
__attribute__((noinline)) void uneven_work(void) { BURN(0.1); }

int main(void) {
  static volatile int count;
  for (int round = 0; round < 200; round++) {
#pragma omp parallel num_threads(2)
#pragma omp task
    count++;
  }
  unrecorded_work();
  holdup_resume();
  serial_work();
  holdup_pause();
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    unrecorded_work();
    holdup_resume();
    uneven_work();
  }
}
