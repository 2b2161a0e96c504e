/* Appending events to chunks. A stream has one writer at a time. An event's code is stored last, over
 * the zero that ends the chunk, so a reader finds whole events only, whenever the program dies. */
#pragma once
#include "format_gen.h"
#include "text.h"

enum { MAX_VARINT = 10, EVENT_FRAME = 1 + MAX_VARINT + 1 };

/* The wait that has begun and not ended. */
struct within {
  uint32_t kind, object, stack, name;
};

/* All that a `begin` says, as the status has it. */
struct __attribute__((may_alias)) wait_key {
  uint64_t words[4];
};

/* All of a blocking call's `send` or `receive` that its wait's name does not say. */
struct message {
  uint64_t bytes;
  uint32_t peer, tag;
};

struct stream {
  uint8_t *at, *end;
  uint64_t ticks; /* of the last event */
  uint64_t pending_ticks;
  struct chunk *chunk;
  uint32_t role, thread, sequence;
  struct within within;
  uint32_t repeatable; /* a bit for each of the thread's recent waits that is in this chunk, then for their messages */
};

struct addresses {
  const uint64_t *values;
  size_t count;
};

/* Moves to a new chunk with room for `size` bytes. */
bool stream_renew(struct stream *stream, size_t size);
void stream_close(struct stream *stream);

static inline bool stream_has_room(const struct stream *stream, size_t size) {
  return (size_t)(stream->end - stream->at) >= size;
}

static inline bool stream_make_room(struct stream *stream, size_t size) {
  return likely(stream_has_room(stream, size)) || stream_renew(stream, size);
}

/* Spares the next event its test and its call, where the caller has seen the room. */
static ALWAYS_INLINE void stream_assume_room(const struct stream *stream, size_t size) {
  if (!stream_has_room(stream, size)) __builtin_unreachable();
}

static inline uint8_t *put_number(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

static inline uint8_t *put_signed(uint8_t *at, int64_t number) {
  return put_number(at, (uint64_t)number << 1 ^ (uint64_t)(number >> 63));
}

static inline uint8_t *put_float(uint8_t *at, double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return put_number(at, __builtin_bswap64(bits));
}

static inline uint8_t *put_text(uint8_t *at, struct text text) {
  at = put_number(at, text.size);
  for (size_t i = 0; i < text.size; i++) *at++ = text.bytes[i];
  return at;
}

uint8_t *put_addresses(uint8_t *at, struct addresses addresses);

/* Removes the events from `start` on, which must be in the present chunk. `ticks` is the stream's time before them. */
static inline void stream_take_back(struct stream *stream, uint8_t *start, uint64_t ticks) {
  uint8_t *end = stream->at;
  stream->at = start;
  ORDER();
  for (uint8_t *byte = start; byte < end; byte++) POKE(*byte, 0);
  stream->ticks = ticks;
}

/* Returns where the arguments go. Time never runs backwards within a stream. */
static inline uint8_t *stream_reserve(struct stream *stream, uint64_t ticks, size_t arguments) {
  if (!stream_make_room(stream, EVENT_FRAME + arguments)) return NULL;
  stream->pending_ticks = larger(ticks, stream->ticks);
  return put_number(stream->at + 1, stream->pending_ticks - stream->ticks);
}

static inline void stream_commit(struct stream *stream, uint8_t code, uint8_t *end) {
  *end = 0;
  stream->ticks = stream->pending_ticks; /* first, or a handler that jumps out could make time run backwards */
  __atomic_store_n(stream->at, code, __ATOMIC_RELEASE);
  ORDER();
  stream->at = end;
}
