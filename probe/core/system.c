#include "system.h"

bool new_memory_is_locked;

void *allocate_pages(size_t size) {
  /* A mapping that grows stays unlocked, so only its first page ever counts against the program's limit. */
  size_t first = unlikely(PEEK(new_memory_is_locked)) ? page_size() : size;
  long memory = KERNEL(mmap, 0, first, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (failed(memory)) return NULL;
  if (likely(!PEEK(new_memory_is_locked))) return (void *)memory;
  KERNEL(munlock, memory, first);
  long grown = KERNEL(mremap, memory, first, size, MREMAP_MAYMOVE);
  if (failed(grown)) KERNEL(munmap, memory, first);
  return failed(grown) ? NULL : (void *)grown;
}

uint64_t limit_of(int resource) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  KERNEL(getrlimit, resource, &limit);
  return limit.rlim_cur;
}
