/* Who waits on which channel, for all processes of a recording. It lets a write be recorded only if someone waits.
 *
 * Channels share the slots by a hash. A collision, or a waiter that is killed and stays counted, only costs some
 * needless events. */
#pragma once
#include "core/room.h"

enum { POLLER_BITS = 32 };

struct channel_slot {
  uint32_t waiters;  /* threads that are in a call on the channel itself */
  uint32_t pollers;  /* a bit for each poller that has ever watched it */
  uint64_t released; /* when a thread last found someone waiting, in ticks */
};

struct channel_table {
  struct {
    uint32_t threads, padding[15]; /* Each poller has a cache line, as every poll writes to it twice. */
  } asleep[POLLER_BITS];           /* the threads that are in a poll, by their poller's bit */
  uint32_t next_poller;
  uint32_t flock_waiters;    /* the threads that wait in `flock`, on any file */
  uint32_t groups_signalled; /* whether any signal has gone to a process group */
  uint32_t made_blocking;    /* how often a descriptor has been made blocking, which its copies then are too */
  uint32_t padding[28];
  struct channel_slot slots[];
};

enum { CHANNEL_SLOTS = (CHANNEL_TABLE_SIZE - sizeof(struct channel_table)) / sizeof(struct channel_slot) };

/* It lies in the recorder's room file. Without that, it is the process's own. */
extern HIDDEN struct channel_table *channel_table;

static inline struct channel_slot *slot_for(uint64_t key) {
  return &channel_table->slots[(hash_with(0, key) >> 32) * CHANNEL_SLOTS >> 32];
}

bool pollers_sleep(uint32_t pollers);

static inline bool has_waiters(uint64_t key) {
  const struct channel_slot *slot = slot_for(key);
  return PEEK(slot->waiters) || (PEEK(slot->pollers) && pollers_sleep(PEEK(slot->pollers)));
}

/* Returns a poller's number from 1, which it takes if `kept` has none yet. */
uint8_t poller_number(uint8_t *kept);

static inline void watch(uint64_t key, uint8_t poller) {
  uint32_t *pollers = &slot_for(key)->pollers, bit = 1U << (poller - 1);
  if (!(PEEK(*pollers) & bit)) __atomic_or_fetch(pollers, bit, __ATOMIC_SEQ_CST);
}
