/* What the library that wraps the allocator, in preload/, asks of the probe. */
#pragma once
#include "core/base.h"

/* Who allocated a block. A stack's id means something only in the image with this pid. */
struct origin {
  uint32_t stack, pid;
};

struct heap_recorder {
  uint64_t step; /* the bytes from one sample to the next; 0 until the probe has started */
  uint64_t heap; /* the weights of the live blocks */
  const bool *recording;
  struct origin (*allocated)(uint64_t size, uint64_t weight, uint64_t heap, const void *site);
  void (*freed)(struct origin origin, uint64_t weight, uint64_t heap);
};

/* The library's, which the probe fills in when it starts. So neither needs the other in order to load. */
#define HEAP_RECORDER "holdup_heap_recorder"
