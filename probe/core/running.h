/* Arguments that keep rising are stored as differences, which start afresh in each chunk. */
#pragma once
#include "stream.h"

/* The last values that were written to one stream. It is all zeros at first. */
struct running {
  uint32_t sequence; /* the stream's, while it wrote them */
  uint64_t values[RUNNING_ARGS];
};

static inline uint8_t *put_running(uint8_t *at, const struct stream *stream, struct running *last, size_t place,
                                   uint64_t value) {
  if (unlikely(last->sequence != stream->sequence)) *last = (struct running){.sequence = stream->sequence};
  uint64_t difference = value - last->values[place];
  last->values[place] = value;
  return put_signed(at, (int64_t)difference);
}
