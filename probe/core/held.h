/* The locks that a thread holds, kept in its status with plain stores. */
#pragma once
#include "base.h"
#include "format_gen.h"

static inline void held_remove_at(struct status *status, uint32_t index) {
  for (; index + 1 < status->held_count; index++) status->held[index] = status->held[index + 1];
  status->held_count--;
}

static inline void held_add(struct status *status, const volatile void *lock) {
  /* The oldest makes way: it is the likeliest to have been unlocked by another thread. */
  if (unlikely(status->held_count >= MAX_HELD)) held_remove_at(status, 0);
  uint32_t count = status->held_count;
  status->held[count] = (uintptr_t)lock;
  ORDER();
  status->held_count = count + 1;
}

static inline void held_remove(struct status *status, const volatile void *lock) {
  for (uint32_t index = status->held_count; index--;)
    if (likely(status->held[index] == (uintptr_t)lock)) return held_remove_at(status, index);
}
