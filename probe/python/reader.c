#include "reader.h"
#include "core/system.h"

void reader_forget(struct reader *reader) {
  for (size_t i = 0; i < KNOWN_PAGES; i++) POKE(reader->pages[i], 0);
}

bool reader_check_page(struct reader *reader, uintptr_t page) {
  if (!word_is_readable(page * PAGE)) return reader->failed = true, false;
  reader->pages[page % KNOWN_PAGES] = page + 1;
  return true;
}

bool reader_check_range(struct reader *reader, uintptr_t address, size_t size) {
  for (uintptr_t at = address; at - address < size; at = at / PAGE * PAGE + PAGE)
    if (!can_read(reader, at, 1)) return false;
  return true;
}
