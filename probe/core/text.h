/* Strings without libc, whose functions a sanitizer may have replaced with ones that are not ready yet. */
#pragma once
#include "base.h"

struct text {
  const char *bytes;
  size_t size;
};

static inline struct text text_of(const char *string) {
  struct text text = {string, 0};
  while (string && string[text.size]) text.size++;
  return text;
}

/* Returns what follows the prefix, or NULL. */
static inline const char *after_prefix(const char *string, const char *prefix) {
  while (*prefix)
    if (*string++ != *prefix++) return NULL;
  return string;
}

static inline bool same_string(const char *a, const char *b) {
  const char *rest = after_prefix(a, b);
  return rest && !*rest;
}

static inline bool contains(const char *string, const char *part) {
  for (; *string; string++)
    if (after_prefix(string, part)) return true;
  return false;
}

/* The decimal number that a string starts with, or 0. */
static inline uint64_t number_at(const char *digits) {
  uint64_t number = 0;
  for (; *digits >= '0' && *digits <= '9'; digits++) number = number * 10 + (*digits - '0');
  return number;
}

static inline uint64_t fnv1a(const char *text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

/* A string that is cut rather than overflow its buffer. */
struct builder {
  char *at, *end;
};

static inline struct builder builder_on(char *buffer, size_t size) {
  *buffer = 0;
  return (struct builder){buffer, buffer + size - 1};
}

static inline void append_text(struct builder *out, struct text text) {
  for (size_t i = 0; i < text.size && out->at < out->end; i++) *out->at++ = text.bytes[i];
  *out->at = 0;
}

static inline void append(struct builder *out, const char *string) { append_text(out, text_of(string)); }

static inline void append_number(struct builder *out, uint64_t number, unsigned base) {
  char digits[20];
  size_t first = sizeof digits;
  do digits[--first] = "0123456789abcdef"[number % base];
  while (number /= base);
  append_text(out, (struct text){digits + first, sizeof digits - first});
}
