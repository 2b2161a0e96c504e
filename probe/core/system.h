/* Small services from the kernel. */
#pragma once
#include "arch.h"
#include "text.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

static inline bool failed(long result) { return (unsigned long)result > -4096UL; }

/* Turns the kernel's result into that of a libc function. */
static inline long with_errno(long result) {
  if (failed(result)) errno = (int)-result;
  return failed(result) ? -1 : result;
}

/* Returns zeroed memory, or NULL. */
void *allocate_pages(size_t size);

/* Set once the program has called mlockall with MCL_FUTURE. The probe's memory then stays unlocked. */
extern HIDDEN bool new_memory_is_locked;

/* A resource's soft limit. */
uint64_t limit_of(int resource);

/* The kernel reads the mask before it looks at the operation, which is invalid. */
static inline bool word_is_readable(uintptr_t address) {
  return address >= PAGE && KERNEL(rt_sigprocmask, -1, address, 0, sizeof(uint64_t)) == -EINVAL;
}

static inline long open_to_read(const char *path) {
  return KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Reads the start of a file, and ends it with a NUL. */
static inline struct text read_start(const char *path, char *buffer, size_t size) {
  long fd = open_to_read(path), length = 0;
  if (!failed(fd)) {
    length = KERNEL(read, fd, buffer, size - 1);
    KERNEL(close, fd);
  }
  if (failed(length)) length = 0;
  buffer[length] = 0;
  return (struct text){buffer, length};
}
