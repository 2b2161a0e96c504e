#include "table.h"
#include "core/area.h"

static union {
  struct channel_table table;
  char bytes[CHANNEL_TABLE_SIZE];
} own;

struct channel_table *channel_table = &own.table;

bool pollers_sleep(uint32_t pollers) {
  for (; pollers; pollers &= pollers - 1)
    if (PEEK(channel_table->asleep[__builtin_ctz(pollers)].threads)) return true;
  return false;
}

uint8_t poller_number(uint8_t *kept) { // NOLINT(readability-non-const-parameter)
  if (unlikely(!PEEK(*kept))) {
    uint32_t turn = __atomic_fetch_add(&channel_table->next_poller, 1, __ATOMIC_RELAXED);
    __sync_bool_compare_and_swap(kept, 0, turn % POLLER_BITS + 1);
  }
  return PEEK(*kept);
}

static void image_begins(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked && room_channel_table) channel_table = room_channel_table;
}

AREA(.image_start = image_begins);
