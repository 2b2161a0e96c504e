#include "lines.h"

/* 3.9: pairs of a step in bytes and the step in lines that is taken there. */
static int from_steps(const uint8_t *at, const uint8_t *end, uint32_t offset) {
  int line = 0;
  for (uint32_t reached = 0; end - at >= 2 && (reached += at[0]) <= offset; at += 2) line += (int8_t)at[1];
  return line;
}

/* 3.10: pairs of a range's length in bytes and the step in lines that leads to it. */
static int from_ranges(const uint8_t *at, const uint8_t *end, uint32_t offset) {
  enum { NO_LINE = -128 };
  int line = 0;
  for (uint32_t start = 0; end - at >= 2 && start <= offset; start += at[0], at += 2)
    if ((int8_t)at[1] != NO_LINE) line += (int8_t)at[1];
  return line;
}

/* Six bits a byte, lowest first, with the sign in bit 0. */
static int signed_varint(const uint8_t *at, const uint8_t *end) {
  enum { MORE = 0x40 };
  uint32_t value = 0;
  for (unsigned shift = 0; at < end && shift < 32; shift += 6) {
    value |= (uint32_t)(*at % MORE) << shift;
    if (!(*at++ & MORE)) break;
  }
  return value & 1 ? -(int)(value >> 1) : (int)(value >> 1);
}

/* From 3.11 on: only an entry's first byte has bit 7 set. It holds the entry's form, and how many instructions it
 * covers. The rest of an entry is mostly columns. */
static int from_locations(const uint8_t *at, const uint8_t *end, uint32_t offset) {
  enum { SMALL_STEP = 10, VARINT_STEP = 13, NO_LINE = 15 };
  uint32_t line = 0;
  for (uint32_t start = 0; at < end && start <= offset; at++) {
    if (!(*at & 0x80)) continue;
    unsigned form = *at >> 3 & 15;
    if (form >= VARINT_STEP && form != NO_LINE) line += signed_varint(at + 1, end);
    else if (form >= SMALL_STEP && form != NO_LINE) line += form - SMALL_STEP;
    start += 2 * ((*at & 7) + 1);
  }
  return (int)line;
}

int line_offset(unsigned minor, struct text table, uint32_t offset) {
  if (!table.size) return 0;
  const uint8_t *at = (const uint8_t *)table.bytes, *end = at + table.size;
  if (minor >= 11) return from_locations(at, end, offset);
  return minor == 10 ? from_ranges(at, end, offset) : from_steps(at, end, offset);
}
