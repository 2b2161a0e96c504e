/* Forwards a call with an unknown number of word arguments, up to 16. The wrapper must be variadic: a named
 * argument on the stack would be its to overwrite, and when fewer are passed, that place is the caller's. */
#pragma once
#include <stdarg.h>

enum { MANY_WORDS = 16 };

typedef long (*many_word_function)(long, ...);

/* Declares the array `words`, and fills it from the wrapper's arguments. */
#define READ_WORDS(words, first, count)                                                                                \
  long words[count];                                                                                                   \
  va_list rest_;                                                                                                       \
  va_start(rest_, first);                                                                                              \
  (words)[0] = first;                                                                                                  \
  for (int i_ = 1; i_ < (count); i_++) (words)[i_] = va_arg(rest_, long);                                              \
  va_end(rest_)

static inline long call_with_words(many_word_function function, const long w[MANY_WORDS]) {
  return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
}
