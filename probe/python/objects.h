/* Reads Python's strings, bytes and types, without touching their reference counts. */
#pragma once
#include "interpreter.h"
#include "reader.h"

/* From 3.14 on, a frame keeps flags in the low bits of its references. */
static inline uintptr_t without_tag(uintptr_t reference) { return reference & ~(uintptr_t)3; }

static inline uintptr_t type_of(struct reader *reader, uintptr_t object) {
  return read_word(reader, object + python.layout->object.type);
}

/* One of the words that follow an object's header. The first is the length, if it has one. */
static inline uintptr_t field_of(struct reader *reader, uintptr_t object, size_t offset) {
  return read_word(reader, object + python.layout->object.header + offset);
}

/* The characters of a `str`, which are `width` bytes each. They have been checked, and can be read directly. */
struct characters {
  struct text data;
  unsigned width;
};

/* At most the first `most` characters. */
struct characters characters_of(struct reader *reader, uintptr_t string, size_t most);

/* Appends a `str` as UTF-8. */
void append_string(struct builder *out, struct reader *reader, uintptr_t string);

/* Whether a `str` is this ASCII text. */
bool string_is(struct reader *reader, uintptr_t string, const char *text);

/* At most the first `most` bytes of a `bytes`, checked likewise. */
struct text bytes_of(struct reader *reader, uintptr_t bytes, size_t most);

/* Whether an object's type has this name, such as "_thread.lock". A class's name lacks its module. */
bool type_is(struct reader *reader, uintptr_t object, const char *name);

static inline uint64_t hash_bytes(uint64_t hash, struct text text) {
  size_t at = 0;
  for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
    __builtin_memcpy(&word, text.bytes + at, sizeof word);
    hash = hash_with(hash, word);
  }
  uint64_t rest = text.size;
  for (; at < text.size; at++) rest = rest << 8 | (uint8_t)text.bytes[at];
  return hash_with(hash, rest);
}
