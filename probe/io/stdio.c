/* The buffer is looked at without the stream's lock. A wrong guess harms nothing: a call that blocks
 * unseen shows as off-cpu. */
#include "blocking.h"
#include "words.h"
#include <stdarg.h>
#include <stdio.h>

/* What is assumed of text whose length is not known beforehand. */
enum { LINE = 256 };

static bool can_read(FILE *stream, size_t size) {
  return PEEK(stream->_IO_read_end) - PEEK(stream->_IO_read_ptr) >= (ptrdiff_t)size;
}

/* A line-buffered stream shows no room. */
static bool can_write(FILE *stream, size_t size) {
  return PEEK(stream->_IO_write_end) - PEEK(stream->_IO_write_ptr) >= (ptrdiff_t)size;
}

static bool is_flushed(FILE *stream) { return PEEK(stream->_IO_write_ptr) == PEEK(stream->_IO_write_base); }

static int descriptor_of(FILE *stream) { return stream ? stream->_fileno : -1; }

static NOINLINE long forward(WORDS, word_function real, FILE *stream, const void *site) {
  int fd = descriptor_of(stream);
  if (stream && fd < 0) return real(PASS); /* It is in memory, or runs the program's own code. */
  struct blocking blocking;
  blocking_begin(&blocking, stream ? BY_DESCRIPTOR : KIND_CALL, fd, site);
  long result = real(PASS);
  blocking_end(&blocking);
  return result;
}

/* Memory streams have no descriptor field to speak of, but they do not have this flag either. */
enum { IS_FILE_BUFFER = 0x2000 };

#define STDIO(name, which, buffered)                                                                                   \
  WORD_WRAPPER(name) {                                                                                                 \
    FILE *stream = (FILE *)(which);                                                                                    \
    word_function real = REAL_AS(word_function, name, NULL);                                                           \
    if (stream && ((buffered) || !(stream->_flags & IS_FILE_BUFFER))) return real(PASS);                               \
    return forward(PASS, real, stream, SITE);                                                                          \
  }

#define PICK(_1, _2, _3, chosen, ...) chosen
#define LAST(...) PICK(__VA_ARGS__, c, b, a, )
#define PARAMETERS(...) PICK(__VA_ARGS__, (long a, long b, long c, ...), (long a, long b, ...), (long a, ...), )
#define SIX(a, b, c, d, ...) a, b, c, d, 0, 0

#define STDIO_LIST(name, list_name, which, buffered, ...)                                                              \
  STDIO(list_name, which, buffered)                                                                                    \
  EXPORT int wrap_##name PARAMETERS(__VA_ARGS__) __asm__(#name);                                                       \
  int wrap_##name PARAMETERS(__VA_ARGS__) {                                                                            \
    va_list rest;                                                                                                      \
    va_start(rest, LAST(__VA_ARGS__));                                                                                 \
    int result = (int)wrap_##list_name(SIX(__VA_ARGS__, (long)rest, 0, 0, ));                                          \
    va_end(rest);                                                                                                      \
    return result;                                                                                                     \
  }

#include "stdio.def"

EXPORT int fclose(FILE *stream) {
  int fd = stream && stream->_flags & IS_FILE_BUFFER ? descriptor_of(stream) : -1;
  if (fd < 0) return REAL(fclose)(stream);
  struct blocking blocking;
  blocking_begin(&blocking, KIND_FILE, fd, SITE);
  int result = REAL(fclose)(stream);
  blocking_end(&blocking);
  descriptor_forget(fd);
  return result;
}
