/* The short forms of `enter` and `leave`; see internal/format/spec/regions.go. Their time is rounded down, and the
 * next event counts from there, so errors do not add up. */
#pragma once
#include "emit_gen.h"

enum { SHORT_LEAVE = 0x80, SHORT_ENTER = 0xc0, SHORT_TICKS = 8, SHORT_STEPS = 64, SHORT_ROOM = 8 };

/* A region's id as a varint, which one store writes together with the zero after it. */
static inline uint32_t short_region(uint32_t id, uint8_t *size) {
  uint32_t encoded = 0, shift = 0;
  for (; id >= 0x80; id >>= 7, shift += 8) encoded |= ((id & 0x7f) | 0x80) << shift;
  *size = shift / 8 + 1;
  return encoded | id << shift;
}

static ALWAYS_INLINE bool fits_short(const struct stream *out, uint64_t ticks) {
  return (ticks - out->ticks) / SHORT_TICKS < SHORT_STEPS && (uintptr_t)out->at + SHORT_ROOM < (uintptr_t)out->end;
}

static ALWAYS_INLINE void emit_short(struct stream *out, uint64_t ticks, uint8_t code, uint64_t rest, size_t size) {
  uint64_t steps = (ticks - out->ticks) / SHORT_TICKS;
  uint8_t *at = out->at;
  __builtin_memcpy(at + 1, &rest, sizeof rest);
  out->ticks += steps * SHORT_TICKS;
  __atomic_store_n(at, code + steps, __ATOMIC_RELEASE);
  ORDER();
  out->at = at + 1 + size;
  ORDER();
}
