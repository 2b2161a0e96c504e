/* Cores that are busy without doing the program's work. Usage: waste CASE */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { DEPTH = 18, BYTES = 64 << 20, PAGE = 4096 };

static double cpu_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

__attribute__((noinline)) static void touch(volatile char *buffer) {
  for (long i = 0; i < BYTES; i += PAGE) buffer[i] = 1;
}

__attribute__((noinline)) static char *allocate(void) {
  char *buffer = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) exit(1);
  madvise(buffer, BYTES, MADV_NOHUGEPAGE);
  return buffer;
}

__attribute__((noinline)) static void step(void) {
  char *buffer = allocate();
  touch(buffer);
  if (munmap(buffer, BYTES)) exit(1);
}

__attribute__((noinline)) static long descend(int depth) {
  long left = 0, right = 0;
  if (!depth) return 1;
#pragma omp task shared(left)
  left = descend(depth - 1);
#pragma omp task shared(right)
  right = descend(depth - 1);
#pragma omp taskwait
  return left + right;
}

__attribute__((noinline)) static void add_up(void) {
  static long total;
#pragma omp parallel num_threads(2)
  while (cpu_seconds() < 0.3)
    for (int i = 0; i < 100000; i++) {
#pragma omp atomic
      total += i;
    }
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  long leaves = 1L << DEPTH;
  if (strcmp(name, "faults") == 0) {
    while (cpu_seconds() < 0.5) step();
  } else if (strcmp(name, "growth") == 0) {
    for (int i = 0; i < 4; i++) touch(allocate());
  } else if (strcmp(name, "atomic") == 0) {
    add_up();
  } else {
#pragma omp parallel num_threads(2)
#pragma omp single
    leaves = descend(DEPTH);
  }
  return leaves != 1L << DEPTH;
}
