/* The memory that CUPTI writes its records into. It asks for it, and gives it back, on any thread. */
#pragma once
#include "core/base.h"
#include "interface.h"

struct buffer {
  struct buffer *next;
  size_t used;
  uint32_t is_taken;
  _Alignas(64) uint8_t records[];
};

buffer_lender buffer_lend;
buffer_taker buffer_take_back;

bool buffers_are_lent(void);

/* The buffers that came back since the last call, oldest first. */
struct buffer *buffers_returned(void);

/* Makes a buffer free again. It held this many records, of work that lasted so long from first to last. */
void buffer_release(struct buffer *buffer, size_t records, uint64_t nanos);
