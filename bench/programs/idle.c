// Usage: idle THREADS. Prints how much resident memory so many further threads add, which work a little and then wait.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Long enough for a sampling tracer to interrupt each thread, and so to touch what it needs for that.
enum { WORK_NANOS = 10 * 1000 * 1000 };

static sem_t worked, leave;

static long thread_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) {
  }
}

static void *work_then_wait(void *unused) {
  while (thread_nanos() < WORK_NANOS)
    for (volatile int i = 0; i < 500000; i++) {
    }
  sem_post(&worked);
  await(&leave);
  return unused;
}

static void start_idle(pthread_t *threads, long count) {
  for (long i = 0; i < count; i++)
    if (pthread_create(&threads[i], NULL, work_then_wait, NULL) != 0) exit(1);
  for (long i = 0; i < count; i++) await(&worked);
  nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL); // lets the last ones reach their wait
}

// smaps_rollup walks the page tables, where statm reads counters that lag.
static long resident_kb(void) {
  FILE *file = fopen("/proc/self/smaps_rollup", "r");
  if (!file) exit(1);
  long kb = 0;
  for (char line[256]; fgets(line, sizeof line, file);)
    if (sscanf(line, "Rss: %ld", &kb) == 1) break;
  fclose(file);
  return kb;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long further = strtol(argv[1], NULL, 10);
  pthread_t *threads = calloc(1 + further, sizeof *threads);
  if (!threads) return 1;
  sem_init(&worked, 0, 0);
  sem_init(&leave, 0, 0);

  start_idle(threads, 1);
  long before = resident_kb();
  start_idle(threads + 1, further);
  printf("kilobytes: %ld\n", resident_kb() - before);

  for (long i = 0; i <= further; i++) sem_post(&leave);
  for (long i = 0; i <= further; i++) pthread_join(threads[i], NULL);
  free(threads);
  return 0;
}
