/* What the compilers' hooks keep for a thread, and their general path. */
#pragma once
#include "sites.h"

enum { MAX_POSTPONED = 4096 };

/* A hook that a signal's handler called while the thread was in the probe. */
struct postponed {
  uint64_t ticks;
  uintptr_t key;
  uint8_t key_type;
  bool entering;
};

/* What the quick path needs, one load away. */
extern HIDDEN THREAD_LOCAL struct quick {
  uint64_t generation; /* in which it may be taken, or 0 */
  struct site *table;
  size_t mask;
} quick;

struct hooks {
  struct sites sites;
  uint32_t postponed_count;
  struct postponed postponed[MAX_POSTPONED];
};

/* Handles any call of a hook. `may_skip` says whether the next may skip this. */
void hook_called(const struct hook_call *call, bool entering, bool may_skip);
