/* Checked loads from the interpreter's memory. The kernel is asked about each page before its first load, so a wild
 * pointer makes the reading fail instead of the program. A failed load gives 0. */
#pragma once
#include "core/text.h"

enum { KNOWN_PAGES = 256 };

struct reader {
  bool failed;                  /* some load has, since this was cleared */
  uintptr_t pages[KNOWN_PAGES]; /* the numbers of pages that were readable, plus one */
};

/* Asks about every page anew. That is needed where a pointer may be stale, as its page may be gone by now. */
void reader_forget(struct reader *reader);

bool reader_check_page(struct reader *reader, uintptr_t page);
bool reader_check_range(struct reader *reader, uintptr_t address, size_t size);

/* `size` is a power of two, to which the address must be aligned. */
static ALWAYS_INLINE bool can_read(struct reader *reader, uintptr_t address, size_t size) {
  uintptr_t page = address / PAGE;
  if (unlikely(address % size)) return reader->failed = true, false;
  return likely(reader->pages[page % KNOWN_PAGES] == page + 1) || reader_check_page(reader, page);
}

static ALWAYS_INLINE uintptr_t read_word(struct reader *reader, uintptr_t address) {
  return can_read(reader, address, sizeof(uintptr_t)) ? PEEK(*(const uintptr_t *)address) : 0;
}

static ALWAYS_INLINE int32_t read_int(struct reader *reader, uintptr_t address) {
  return can_read(reader, address, sizeof(int32_t)) ? PEEK(*(const int32_t *)address) : 0;
}

static ALWAYS_INLINE uint8_t read_byte(struct reader *reader, uintptr_t address) {
  return can_read(reader, address, 1) ? PEEK(*(const uint8_t *)address) : 0;
}
