#include "room.h"
#include "image.h"
#include "system.h"
#include <linux/limits.h>
#include <unistd.h>

static struct room unlimited = {
    .pause_at = UINT64_MAX, .stop_at = UINT64_MAX, .forget_after = UINT64_MAX, .largest_chunk = MAX_CHUNK};

struct room *room = &unlimited;
void *room_channel_table;

void room_start(const char *directory) {
  static char path[PATH_MAX];
  struct builder out = builder_on(path, sizeof path);
  append(&out, directory);
  append(&out, "/" ROOM_FILE);
  long fd = KERNEL(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (failed(fd)) return;
  long shared = KERNEL(mmap, 0, CHANNEL_TABLE_START + CHANNEL_TABLE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd);
  long size = KERNEL(lseek, fd, 0, SEEK_END);
  KERNEL(close, fd);
  if (failed(shared) || !word_is_readable(shared)) return;
  room = (struct room *)shared;
  if (size >= CHANNEL_TABLE_START + CHANNEL_TABLE_SIZE) room_channel_table = (char *)shared + CHANNEL_TABLE_START;
}

bool room_take(uint64_t size) {
  if (__atomic_add_fetch(&room->taken, size, __ATOMIC_RELAXED) <= PEEK(room->stop_at)) return true;
  __atomic_sub_fetch(&room->taken, size, __ATOMIC_RELAXED);
  __atomic_add_fetch(&room->refusals, 1, __ATOMIC_RELAXED);
  return false;
}

bool room_forgets(uint64_t size) {
  static uint64_t defined;
  if (__atomic_add_fetch(&defined, size, __ATOMIC_RELAXED) <= PEEK(room->forget_after)) return false;
  POKE(defined, 0);
  __atomic_add_fetch(&image.generation, 1, __ATOMIC_SEQ_CST);
  return true;
}
