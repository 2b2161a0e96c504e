/* Whether a stream's buffer can serve a call, so that it cannot block. The buffer is looked at without
 * the stream's lock. A wrong guess harms nothing: a call that blocks unseen shows as off-cpu. */
#pragma once
#include "words.h"
#include <pthread.h>
#include <stdio.h>

/* What is assumed of a number or a word, whose length is not known beforehand. */
enum { FIELD = 64, FIELDS = 256 };

/* Memory streams have no descriptor field to speak of, but they do not have this flag either. */
static inline bool is_file(FILE *stream) {
  const int is_file_buffer = 0x2000;
  return stream->_flags & is_file_buffer;
}

/* Its holder may be blocked in a write. */
static inline bool locked_by_another(FILE *stream) {
  const struct {
    int word, count;
    pthread_t owner;
  } *lock = (const void *)stream->_lock;
  return lock && unlikely(PEEK(lock->word)) && PEEK(lock->owner) != pthread_self();
}

static inline bool can_read(FILE *stream, size_t size) {
  return PEEK(stream->_IO_read_end) - PEEK(stream->_IO_read_ptr) >= (ptrdiff_t)size;
}

static inline bool can_read_line(FILE *stream, long delimiter) {
  const char *at = PEEK(stream->_IO_read_ptr), *end = PEEK(stream->_IO_read_end);
  /* After ungetc the two may point elsewhere, at memory that another thread can free. */
  if (at >= end || at < stream->_IO_buf_base || end > stream->_IO_buf_end) return false;
  return REAL_AS(word_function, memchr, NULL)((long)at, delimiter, end - at, 0, 0, 0);
}

/* A line-buffered stream shows no room. */
static inline ptrdiff_t write_room(FILE *stream) { return PEEK(stream->_IO_write_end) - PEEK(stream->_IO_write_ptr); }

static inline bool can_write(FILE *stream, size_t size) { return write_room(stream) >= (ptrdiff_t)size; }

static inline bool can_write_string(FILE *stream, long string) {
  ptrdiff_t room = write_room(stream);
  return room > 0 && REAL_AS(word_function, strnlen, NULL)(string, room, 0, 0, 0, 0) < room;
}

/* A string, or a width that is an argument, may have any length. */
static inline bool can_print(FILE *stream, long format) {
  size_t size = 0;
  for (const char *at = (const char *)format; at && *at; at++, size++) {
    if (*at != '%') continue;
    while (at[1] >= ' ' && at[1] <= '9' && at[1] != '%' && at[1] != '*') at++;
    if (at[1] == 's' || at[1] == '*') return false;
    size += FIELD;
  }
  return can_write(stream, size);
}

static inline bool is_flushed(FILE *stream) { return PEEK(stream->_IO_write_ptr) == PEEK(stream->_IO_write_base); }
