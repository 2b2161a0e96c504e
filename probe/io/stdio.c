#include "buffer.h"
#include "channel/use.h"
#include <stdarg.h>

static int number_of(FILE *stream) { return stream ? stream->_fileno : -1; }

/* A call that only fills the buffer is quicker. */
enum { QUICKEST_WRITE_MICROS = 3 };

static ptrdiff_t pending_in(FILE *stream) { return PEEK(stream->_IO_write_ptr) - PEEK(stream->_IO_write_base); }

/* Most calls that get here write nothing after all, so their release is recorded afterwards, and only if they did. */
static long write_to_channel(WORDS, word_function real, FILE *stream, struct blocking *blocking, const void *site) {
  const struct descriptor *descriptor = descriptor_of(stream->_fileno);
  struct channel output = {PEEK(descriptor->out), stream->_fileno};
  bool awaited = output.key && has_waiters(output.key);
  ptrdiff_t pending = pending_in(stream);
  uint64_t began = awaited ? ticks_now() : 0;
  blocking_await(blocking, space_of(descriptor, output.handle));
  long result = real(PASS);
  if (likely(!awaited)) return result;
  struct releaser by = releaser_in(blocking, site);
  if (by.thread && (pending_in(stream) <= pending || ticks_now() - began > microseconds(QUICKEST_WRITE_MICROS)))
    channel_release(&by, output, WAKES_ONE);
  return result;
}

static NOINLINE long forward(WORDS, word_function real, FILE *stream, enum use use, const void *site) {
  int fd = number_of(stream);
  if (stream && fd < 0) return real(PASS); /* It is in memory, or runs the program's own code. */
  struct blocking blocking;
  blocking_begin(&blocking, stream ? BY_DESCRIPTOR : KIND_CALL, fd, site);
  if (stream && use == TAKES) use_begin(&blocking, use, (const long[6]){fd}, site);
  bool writes = stream && use == GIVES && followed_thread();
  long result = writes ? write_to_channel(PASS, real, stream, &blocking, site) : real(PASS);
  blocking_end(&blocking, 0);
  return result;
}

#define CALL_ON_STREAM(name, which, buffered)                                                                          \
  FILE *stream = (FILE *)(which);                                                                                      \
  word_function real = REAL_AS(word_function, name, NULL);                                                             \
  if (!image_recording() || (stream && (!is_file(stream) || ((buffered) && !locked_by_another(stream)))))              \
    return real(PASS);                                                                                                 \
  return forward(PASS, real, stream, USE, site)

#define STDIO(name, which, buffered)                                                                                   \
  WORD_WRAPPER(name) {                                                                                                 \
    const void *site = SITE;                                                                                           \
    CALL_ON_STREAM(name, which, buffered);                                                                             \
  }

#define PICK(_1, _2, _3, chosen, ...) chosen
#define LAST(...) PICK(__VA_ARGS__, c, b, a, )
#define PARAMETERS(...) PICK(__VA_ARGS__, (long a, long b, long c, ...), (long a, long b, ...), (long a, ...), )
#define SIX(a, b, c, d, ...) a, b, c, d, 0, 0

#define STDIO_LIST(name, list_name, which, buffered, ...)                                                              \
  static long call_##list_name(WORDS, const void *site) { CALL_ON_STREAM(list_name, which, buffered); }                \
  WORD_WRAPPER(list_name) { return call_##list_name(PASS, SITE); }                                                     \
  EXPORT int wrap_##name PARAMETERS(__VA_ARGS__) __asm__(#name);                                                       \
  int wrap_##name PARAMETERS(__VA_ARGS__) {                                                                            \
    va_list rest;                                                                                                      \
    va_start(rest, LAST(__VA_ARGS__));                                                                                 \
    int result = (int)call_##list_name(SIX(__VA_ARGS__, (long)&rest, 0, 0, ), SITE);                                   \
    va_end(rest);                                                                                                      \
    return result;                                                                                                     \
  }

#include "stdio.def"

EXPORT int fclose(FILE *stream) {
  int fd = stream && is_file(stream) ? number_of(stream) : -1;
  if (fd < 0) return REAL(fclose)(stream);
  struct blocking blocking;
  blocking_begin(&blocking, KIND_FILE, fd, SITE);
  use_begin(&blocking, DROPS, (const long[6]){fd}, SITE);
  if (blocking.call.thread && !is_flushed(stream)) blocking_await(&blocking, space_of(descriptor_of(fd), fd));
  int result = REAL(fclose)(stream);
  blocking_end(&blocking, 0);
  descriptor_forget(fd);
  return result;
}
