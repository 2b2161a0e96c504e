// Builds a heap whose peak is known, by every form of allocation.
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <new>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

struct alignas(256) Aligned {
  char bytes[1024];
};

constexpr size_t MB = 1 << 20, SMALL = 100, SMALLS = 200000;
static void *smalls[SMALLS];

void *by_malloc() { return malloc(1 * MB); }
void *by_calloc() { return calloc(2, MB); }
void *by_realloc() { return reallocarray(realloc(malloc(10), MB), 3, MB); }
void *by_aligned_alloc() { return aligned_alloc(64, 4 * MB); }
void *by_memalign() { return memalign(16, 5 * MB); }
void *by_posix_memalign() {
  void *block;
  return posix_memalign(&block, 4096, 6 * MB) ? nullptr : block;
}
char *by_new() { return new char[7 * MB]; }
char *by_nothrow_new() { return new (std::nothrow) char[8 * MB]; }
Aligned *by_aligned_new() { return new Aligned[9 * MB / sizeof(Aligned)]; }

void many_small() {
  for (void *&block : smalls) block = operator new(SMALL);
}

void before_the_peak() { free(malloc(30 * MB)); }
void after_the_peak() { free(malloc(40 * MB)); }
void in_the_child() { free(malloc(11 * MB)); }

void fail(void *block) {
  volatile size_t huge = PTRDIFF_MAX / 2;
  assert(!realloc(block, huge) && !malloc(huge) && !operator new(huge, std::nothrow));
  try {
    operator delete(operator new(huge));
    abort();
  } catch (const std::bad_alloc &) {
  }
}

void churn() {
  for (int i = 0; i < 4000000; i++) free(malloc(1200 + i % 1000));
}

int main(int count, char **) {
  if (count > 1) return churn(), 0;
  before_the_peak();
  void *plain[] = {by_malloc(), by_calloc(), by_realloc(), by_aligned_alloc(), by_memalign(), by_posix_memalign()};
  char *array = by_new(), *quiet = by_nothrow_new();
  Aligned *aligned = by_aligned_new();
  std::thread(many_small).join();
  for (void *block : smalls) operator delete(block, SMALL);
  fail(plain[1]);
  delete[] array, delete[] quiet, delete[] aligned;
  if (!fork()) in_the_child(), _exit(0);
  wait(nullptr);
  for (void *block : plain) free(block);
  after_the_peak();
}
