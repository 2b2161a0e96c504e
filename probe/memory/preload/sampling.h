/* Samples the heap by bytes. A block of at least one step always counts, as itself. Smaller ones are laid end to
 * end, each step's worth of that line gets one point at random, and a block counts a step for each point in it.
 * So every sum is right on average, and a heap that only grows is right to within a step for each thread. */
#pragma once
#include "blocks.h"

extern HIDDEN THREAD_LOCAL struct countdown {
  uint64_t left;    /* bytes that may pass without a look: less than a step, so no large block slips by */
  uint64_t further; /* from there to the next point */
  uint64_t beyond;  /* from that point to the end of its step */
  uint64_t random;
  uint64_t detours; /* counts the calls of sample_block */
} countdown;

/* Returns the address. */
void *sample_block(void *address, uint64_t size, const void *site);

/* Returns a weight of 0 if the block was not sampled. */
struct block drop_block(const void *address);

/* Takes back drop_block. */
void restore_block(const void *address, struct block block, const void *site);

static ALWAYS_INLINE void *note_allocation(void *address, uint64_t size, const void *site) {
  if (unlikely(size > countdown.left || !address)) return sample_block(address, size, site);
  countdown.left -= size;
  return address;
}

/* For a function that may have called another wrapper, which then moved the countdown. */
static ALWAYS_INLINE void *note_unless_noted(void *address, uint64_t size, struct countdown before, const void *site) {
  bool noted = countdown.left != before.left || countdown.detours != before.detours;
  return noted ? address : note_allocation(address, size, site);
}

/* Call it first: once the block is free, another thread may get its address. */
static ALWAYS_INLINE void note_free(const void *address) {
  if (may_be_sampled(address)) drop_block(address);
}
