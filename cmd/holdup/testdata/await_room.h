#pragma once
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Waits until the trace has room for some bytes. On a busy machine the recorder may fall behind, and counts would then
 * be short. */
__attribute__((no_instrument_function)) static void await_room(long headroom) {
  static int fd = -1; /* It stays open, since a test may delete the trace. */
  char path[4096];
  struct {
    uint64_t taken, pause_at;
  } room;
  snprintf(path, sizeof path, "%s/.room", getenv("HOLDUP_TRACE"));
  if (fd < 0) fd = open(path, O_RDONLY);
  while (pread(fd, &room, sizeof room, 0) == sizeof room && room.taken + headroom > room.pause_at) usleep(2000);
}
