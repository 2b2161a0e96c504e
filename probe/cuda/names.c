/* The name of a templated kernel has hundreds of bytes, and comes with every launch. So it is hashed by words. Its
 * address would not do, as another name may take that place once a module is unloaded. */
#include "names.h"
#include "core/define.h"
#include "core/system.h"
#include <string.h>

#ifndef HOLDUP_STATIC

/* Some versions of CUPTI leave garbage where they have no name. */
static bool is_readable(const char *name) {
  uintptr_t page = (uintptr_t)name / PAGE * PAGE;
  uint64_t hash = hash_with(definition_hash('G'), page);
  if (likely(definition_find(hash))) return true;
  if (!word_is_readable(page)) return false;
  definition_remember(hash, 1);
  return true;
}

uint32_t define_cupti_name(struct thread *thread, const char *name) {
  if (!name || !is_readable(name)) return 0;
  struct text text = {name, strnlen(name, MAX_NAME)};
  uint64_t hash = hash_with(definition_hash('g'), text.size), word = 0;
  size_t at = 0;
  for (; at + sizeof word <= text.size; at += sizeof word) {
    __builtin_memcpy(&word, name + at, sizeof word);
    hash = hash_with(hash, word);
  }
  for (word = 0; at < text.size; at++) word = word << 8 | (uint8_t)name[at];
  hash = hash_with(hash, word);
  uint32_t id = definition_find(hash);
  if (unlikely(!id)) definition_remember(hash, id = define_name(thread, text));
  return id;
}

#endif
