/* The name of a templated kernel has hundreds of bytes, and comes with every launch. So it is hashed by words. Its
 * address would not do, as another name may take that place once a module is unloaded. */
#include "names.h"
#include "core/define.h"
#include "core/system.h"
#include <string.h>

#ifndef HOLDUP_STATIC

static uint32_t define_by_words(struct thread *thread, struct text text) {
  const char *name = text.bytes;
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

uint32_t define_cupti_name(struct thread *thread, const char *name) {
  return name ? define_by_words(thread, (struct text){name, strnlen(name, MAX_NAME)}) : 0;
}

/* Each page is checked each time, as one that was readable may have been unmapped since. */
uint32_t define_kernel_name(struct thread *thread, const char *name) {
  struct text text = {name, 0};
  for (bool ended = false; !ended && text.size < MAX_NAME;) {
    uintptr_t at = (uintptr_t)name + text.size;
    if (!word_is_readable(at / PAGE * PAGE)) return 0;
    size_t room = smaller(PAGE - at % PAGE, MAX_NAME - text.size), found = strnlen((const char *)at, room);
    text.size += found;
    ended = found < room;
  }
  return define_by_words(thread, text);
}

#endif
