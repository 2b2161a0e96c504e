#include "mapping.h"
#include "clock.h"
#include "maps.h"
#include "real.h"
#include "system.h"
#include <semaphore.h>
#include <sys/shm.h>

enum { STAYS_PRIVATE_MICROS = 10000 };

uint64_t shared_generation;

/* Marks, by a hash of their numbers, the pages on which a shared object was found. */
static bool shared_pages[1 << 12], any_shared_page;

static bool *page_mark(uintptr_t address) { return &shared_pages[address / PAGE % COUNT(shared_pages)]; }

struct search {
  uintptr_t address;
  struct mapping found;
};

static bool lies_below(const struct mapping *mapping, void *state) {
  struct search *search = state;
  search->found = *mapping;
  return mapping->high <= search->address;
}

static bool known_private(const struct thread *thread, uintptr_t address) {
  return thread->private_mapping.low <= address && address < thread->private_mapping.high &&
         ticks_now() < thread->private_mapping.until;
}

struct file_place shared_place(struct thread *thread, uintptr_t address) {
  if (known_private(thread, address)) return (struct file_place){0};
  struct search search = {.address = address};
  const struct mapping *found = &search.found;
  maps_visit((char *)thread->pcs, sizeof thread->pcs, lies_below, &search);
  if (address < found->low || address >= found->high) return (struct file_place){0};
  if (found->shared) {
    POKE(*page_mark(address), true);
    POKE(any_shared_page, true);
    /* System V segment 0 has inode 0, but every file has a device. */
    return (struct file_place){found->device, found->inode, found->offset + address - found->low};
  }
  thread->private_mapping.low = found->low;
  thread->private_mapping.high = found->high;
  thread->private_mapping.until = ticks_now() + microseconds(STAYS_PRIVATE_MICROS);
  return (struct file_place){0};
}

/* The objects that remain are looked up again, which marks their pages anew. */
static void before_unmapping(const void *start, size_t size) {
  bool marked = false;
  if (likely(!PEEK(any_shared_page))) return;
  for (size_t offset = 0; offset < smaller(size, COUNT(shared_pages) * PAGE); offset += PAGE) {
    bool *mark = page_mark((uintptr_t)start + offset);
    if (PEEK(*mark)) marked = true, POKE(*mark, false);
  }
  if (marked) __atomic_add_fetch(&shared_generation, 1, __ATOMIC_RELAXED);
}

EXPORT int munmap(void *start, size_t size) { return before_unmapping(start, size), REAL(munmap)(start, size); }
EXPORT int shmdt(const void *start) { return before_unmapping(start, SIZE_MAX), REAL(shmdt)(start); }
EXPORT int sem_close(sem_t *semaphore) { return before_unmapping(semaphore, 1), REAL(sem_close)(semaphore); }
