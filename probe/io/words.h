/* Wrappers that need no prototype: every argument and result of theirs travels in an integer register.
 * So there may be at most six arguments. */
#pragma once
#include "core/real.h"

#define WORDS long a, long b, long c, long d, long e, long f
#define PASS a, b, c, d, e, f
typedef long (*word_function)(WORDS);

/* Defines the wrapper under its real name, whatever the headers declare. */
#define WORD_WRAPPER(name)                                                                                             \
  EXPORT long wrap_##name(WORDS) __asm__(#name);                                                                       \
  long wrap_##name(WORDS)
