/* Reads the list of the process's mappings, /proc/self/maps. */
#pragma once
#include "base.h"

struct mapping {
  uintptr_t low, high;
  uint64_t offset, device, inode;
  bool shared;
  bool is_stream; /* by its file's suffix */
};

/* Calls `visit` for each mapping, by rising address, until it returns false. The caller gives the buffer, as the
 * program's stack may be tiny. */
void maps_visit(char *buffer, size_t size, bool (*visit)(const struct mapping *, void *), void *state);
