// Usage: uncontended PAIRS. Prints the nanoseconds that so many locks and unlocks take in one thread.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *do_nothing(void *unused) { return unused; }

static double nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void lock_and_unlock(long pairs) {
  for (long i = 0; i < pairs; i++) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long pairs = strtol(argv[1], NULL, 10);

  // glibc skips the atomic instructions until a process has started a second thread.
  pthread_t second;
  if (pthread_create(&second, NULL, do_nothing, NULL) != 0) return 1;
  pthread_join(second, NULL);

  lock_and_unlock(1000); // keeps symbol binding and a tracer's first-use work off the clock
  double start = nanos();
  lock_and_unlock(pairs);
  printf("nanoseconds: %.0f\n", nanos() - start);
  return 0;
}
