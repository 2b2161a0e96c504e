/* Reads unwind data that may be wrong. Past its bounds it gives zeros and stays broken. */
#pragma once
#include "base.h"

struct cursor {
  uintptr_t at, end;
  bool broken;
};

static inline uint64_t read_fixed(struct cursor *cursor, unsigned size) {
  uint64_t value = 0;
  if (!cursor->at || cursor->at >= cursor->end || cursor->end - cursor->at < size) cursor->broken = true;
  if (cursor->broken) return 0;
  for (unsigned i = 0; i < size; i++) value |= (uint64_t)((const uint8_t *)cursor->at)[i] << 8 * i;
  cursor->at += size;
  return value;
}

static inline uint64_t read_leb(struct cursor *cursor, bool is_signed) {
  uint64_t value = 0, byte;
  unsigned shift = 0;
  do {
    byte = read_fixed(cursor, 1);
    value |= (byte & 0x7f) << shift;
    shift += 7;
  } while (byte & 0x80 && shift < 64);
  return is_signed && shift < 64 && byte & 0x40 ? value | UINT64_MAX << shift : value;
}

static inline uint64_t read_unsigned(struct cursor *cursor) { return read_leb(cursor, false); }
static inline int64_t read_signed(struct cursor *cursor) { return (int64_t)read_leb(cursor, true); }

/* Splits off the next `size` bytes. */
static inline struct cursor read_part(struct cursor *cursor, uint64_t size) {
  if (cursor->at > cursor->end || size > cursor->end - cursor->at) cursor->broken = true;
  if (cursor->broken) return (struct cursor){.broken = true};
  cursor->at += size;
  return (struct cursor){cursor->at - size, cursor->at, false};
}

enum { ENCODING_FORM = 0x0f, ENCODING_BASE = 0x70, ENCODING_PC_RELATIVE = 0x10 };

/* Reads a pointer in one of .eh_frame's DW_EH_PE encodings. */
static inline uint64_t read_encoded(struct cursor *cursor, uint8_t encoding) {
  uint64_t base = (encoding & ENCODING_BASE) == ENCODING_PC_RELATIVE ? cursor->at : 0;
  switch (encoding & ENCODING_FORM) {
  case 0x00:
  case 0x04:
  case 0x0c: return base + read_fixed(cursor, 8);
  case 0x01: return base + read_unsigned(cursor);
  case 0x02: return base + read_fixed(cursor, 2);
  case 0x03: return base + read_fixed(cursor, 4);
  case 0x09: return base + read_signed(cursor);
  case 0x0a: return base + (int16_t)read_fixed(cursor, 2);
  case 0x0b: return base + (int32_t)read_fixed(cursor, 4);
  default: cursor->broken = true; return 0;
  }
}
