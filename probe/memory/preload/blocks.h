/* The sampled blocks that are still allocated. There is no lock, so a fork or a preempted thread holds up nobody. */
#pragma once
#include "memory/heap.h"

struct block {
  uint64_t weight;
  struct origin origin;
};

enum { BUCKET_BITS = 16 };

/* How many blocks each bucket has. It is small enough to stay in a cache, as every `free` looks here. */
extern HIDDEN uint8_t bucket_counts[1 << BUCKET_BITS];

static inline size_t bucket_of(const void *address) {
  return (uintptr_t)address * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS);
}

static inline bool may_be_sampled(const void *address) { return unlikely(PEEK(bucket_counts[bucket_of(address)])); }

/* Returns where to describe the block, or NULL if there is no memory for that. */
struct block *blocks_add(const void *address);

/* Returns a weight of 0 if the block was not sampled. */
struct block blocks_remove(const void *address);
