#include "maps.h"
#include "system.h"

/* A line is "low-high rw-s offset major:minor inode path". */
enum field { LOW, HIGH, PERMISSIONS, OFFSET, MAJOR, MINOR, INODE, PATH };

enum { STREAM_SUFFIX = '.' << 24 | 'r' << 16 | 'a' << 8 | 'w' };

struct line {
  enum field field;
  uint64_t values[PATH];
  uint32_t last_characters;
};

static void parse(struct line *line, char c) {
  if (line->field == PATH) line->last_characters = line->last_characters << 8 | (uint8_t)c;
  else if (c == ' ' || c == ':' || (c == '-' && line->field == LOW)) line->field++;
  else if (line->field == PERMISSIONS) line->values[PERMISSIONS] = c == 's';
  else
    line->values[line->field] =
        line->values[line->field] * (line->field == INODE ? 10 : 16) + (c <= '9' ? c - '0' : c - 'a' + 10);
}

static struct mapping mapping_of(const struct line *line) {
  const uint64_t *values = line->values;
  return (struct mapping){.low = values[LOW],
                          .high = values[HIGH],
                          .offset = values[OFFSET],
                          .device = values[MAJOR] << 32 | values[MINOR],
                          .inode = values[INODE],
                          .shared = values[PERMISSIONS],
                          .is_stream = values[PERMISSIONS] && line->last_characters == STREAM_SUFFIX};
}

void maps_visit(char *buffer, size_t size, bool (*visit)(const struct mapping *, void *), void *state) {
  long fd = open_to_read("/proc/self/maps"), length;
  if (failed(fd)) return;
  struct line line = {0};
  for (bool goes_on = true; goes_on && (length = KERNEL(read, fd, buffer, size)) > 0;)
    for (long i = 0; i < length && goes_on; i++) {
      if (buffer[i] != '\n') {
        parse(&line, buffer[i]);
        continue;
      }
      struct mapping mapping = mapping_of(&line);
      goes_on = visit(&mapping, state);
      line = (struct line){0};
    }
  KERNEL(close, fd);
}
