#include "mapping.h"
#include "clock.h"
#include "real.h"
#include "system.h"
#include <semaphore.h>
#include <sys/shm.h>

enum { STAYS_PRIVATE_MICROS = 10000 };

uint64_t shared_generation;

/* Marks, by a hash of their numbers, the pages on which a shared object was found. */
static bool shared_pages[1 << 12], any_shared_page;

static bool *page_mark(uintptr_t address) { return &shared_pages[address / PAGE % COUNT(shared_pages)]; }

/* A line of /proc/self/maps: "low-high rw-s offset major:minor inode path". */
enum field { LOW, HIGH, PERMISSIONS, OFFSET, MAJOR, MINOR, INODE, PATH };

struct line {
  enum field field;
  uint64_t values[PATH];
};

/* Reads one character, and reports whether it ended the line's last number. */
static bool parse(struct line *line, char c) {
  if (c == '\n') *line = (struct line){0};
  else if (line->field == PATH) return false;
  else if (c == ' ' || c == ':' || (c == '-' && line->field == LOW)) return ++line->field == PATH;
  else if (line->field == PERMISSIONS) line->values[PERMISSIONS] = c == 's';
  else
    line->values[line->field] =
        line->values[line->field] * (line->field == INODE ? 10 : 16) + (c <= '9' ? c - '0' : c - 'a' + 10);
  return false;
}

static bool find_line(struct thread *thread, uintptr_t address, struct line *line) {
  char *buffer = (char *)thread->pcs; /* The program's stack may be tiny. */
  long fd = open_to_read("/proc/self/maps"), size;
  if (failed(fd)) return false;
  bool found = false;
  while (!found && (size = KERNEL(read, fd, buffer, sizeof thread->pcs)) > 0)
    for (long i = 0; i < size && !found; i++) found = parse(line, buffer[i]) && address < line->values[HIGH];
  KERNEL(close, fd);
  return found && address >= line->values[LOW];
}

static bool known_private(const struct thread *thread, uintptr_t address) {
  return thread->private_mapping.low <= address && address < thread->private_mapping.high &&
         ticks_now() < thread->private_mapping.until;
}

struct file_place shared_place(struct thread *thread, uintptr_t address) {
  struct line line = {0};
  const uint64_t *values = line.values;
  if (known_private(thread, address) || !find_line(thread, address, &line)) return (struct file_place){0};
  if (values[PERMISSIONS]) {
    POKE(*page_mark(address), true);
    POKE(any_shared_page, true);
    /* System V segment 0 has inode 0, but every file has a device. */
    return (struct file_place){values[MAJOR] << 32 | values[MINOR], values[INODE],
                               values[OFFSET] + address - values[LOW]};
  }
  thread->private_mapping.low = values[LOW];
  thread->private_mapping.high = values[HIGH];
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
