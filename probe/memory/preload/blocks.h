/* The sampled blocks that are still allocated. There is no lock, so a fork or a preempted thread holds up nobody. */
#pragma once
#include "memory/heap.h"

struct block {
  uint64_t weight;
  struct origin origin;
};

enum { BUCKETS = UINT16_MAX + 1 };

/* How many blocks each bucket has. Every `free` looks here. */
extern HIDDEN uint8_t bucket_counts[BUCKETS];

/* Neighbours in the heap are neighbours here. With a plain hash, cache misses doubled the wrappers' cost. */
static inline size_t bucket_of(const void *address) {
  uintptr_t at = (uintptr_t)address;
  return (uint16_t)((at >> 6) + (at >> 22) * 0x9e37);
}

static inline bool may_be_sampled(const void *address) { return unlikely(PEEK(bucket_counts[bucket_of(address)])); }

/* Returns where to describe the block, or NULL if there is no memory for that. */
struct block *blocks_add(const void *address);

/* Returns a weight of 0 if the block was not sampled. */
struct block blocks_remove(const void *address);
