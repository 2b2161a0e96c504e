/* Says which processes share a clock: those of one boot, in time namespaces with one offset. */
#include "clock.h"
#include "emit_gen.h"
#include "system.h"
#include "thread.h"
#include <time.h>

static void describe_clock(struct thread *thread, bool forked) {
  (void)forked; /* A child may be in a namespace of its own. */
  char id[160];
  size_t size = read_start("/proc/sys/kernel/random/boot_id", id, sizeof id / 2).size;
  /* Its first line is that of CLOCK_MONOTONIC. */
  struct text offsets = read_start("/proc/self/timens_offsets", id + size, sizeof id / 2);
  for (size_t i = 0; size && i < offsets.size && offsets.bytes[i] != '\n'; i++)
    if (offsets.bytes[i] != ' ' || (i && id[size - 1] != ' ')) id[size++] = offsets.bytes[i];
  struct timespec wall = {0};
  KERNEL(clock_gettime, CLOCK_REALTIME, &wall);
  emit_clock_source(&thread->definitions, ticks_now(), (struct text){id, size},
                    wall.tv_sec * 1000000000ULL + wall.tv_nsec);
}

AREA(.image_start = describe_clock);
