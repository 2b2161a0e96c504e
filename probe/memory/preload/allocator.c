/* The library that `--memory` preloads after the probe, so that no other recording has its allocator wrapped.
 * It is built without tail calls: a sample with one of its frames is time in the allocator. */
#include "core/real.h"
#include "sampling.h"
#include <malloc.h>
#include <stdlib.h>

/* The probe's way of finding real functions needs these two, which serve relinked programs and --wrap. */
void *(*behind_stub)(void *address);
void *hooked_function(const char *name) { return (void)name, NULL; }

EXPORT void *malloc(size_t size) { return note_allocation(REAL(malloc)(size), size, SITE); }

EXPORT void free(void *address) {
  note_free(address);
  REAL(free)(address);
}

/* reallocarray calls this. */
EXPORT void *realloc(void *old, size_t size) {
  struct block before = may_be_sampled(old) ? drop_block(old) : (struct block){0};
  uintptr_t place = (uintptr_t)old;
  struct countdown mark = countdown;
  void *address = REAL(realloc)(old, size);
  if (unlikely(!address && size)) restore_block((const void *)place, before, SITE);
  return note_unless_noted(address, size, mark, SITE);
}

EXPORT int posix_memalign(void **address, size_t alignment, size_t size) {
  struct countdown before = countdown;
  int code = REAL(posix_memalign)(address, alignment, size);
  if (!code) note_unless_noted(*address, size, before, SITE);
  return code;
}

/* An allocator may build one form on another. */
#define ALLOCATES(name, bytes, parameters, ...)                                                                        \
  EXPORT void *name parameters {                                                                                       \
    struct countdown before = countdown;                                                                               \
    return note_unless_noted(REAL(name)(__VA_ARGS__), bytes, before, SITE);                                            \
  }
ALLOCATES(calloc, (count * size), (size_t count, size_t size), count, size)
ALLOCATES(aligned_alloc, size, (size_t alignment, size_t size), alignment, size)
ALLOCATES(memalign, size, (size_t alignment, size_t size), alignment, size)
ALLOCATES(valloc, size, (size_t size), size)
ALLOCATES(pvalloc, size, (size_t size), size)
