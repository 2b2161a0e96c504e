#include "mapping.h"
#include "system.h"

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

struct file_place shared_place(struct thread *thread, uintptr_t address) {
  struct line line = {0};
  const uint64_t *values = line.values;
  if ((thread->private_low <= address && address < thread->private_high) || !find_line(thread, address, &line))
    return (struct file_place){0};
  if (values[PERMISSIONS]) {
    /* System V segment 0 has inode 0, but every file has a device. */
    return (struct file_place){values[MAJOR] << 32 | values[MINOR], values[INODE],
                               values[OFFSET] + address - values[LOW]};
  }
  thread->private_low = values[LOW];
  thread->private_high = values[HIGH];
  return (struct file_place){0};
}
