/* The calls that never block, but change what a descriptor stands for. */
#include "io/words.h"
#include "use.h"
#include <limits.h>

#define FORWARD(name) REAL_AS(word_function, name, NULL)(PASS)

#define REPLACES(name)                                                                                                 \
  WORD_WRAPPER(name) {                                                                                                 \
    long result = FORWARD(name);                                                                                       \
    descriptor_forget((int)b);                                                                                         \
    return result;                                                                                                     \
  }
REPLACES(dup2)
REPLACES(dup3)

#define GIVES_ADDRESS(name)                                                                                            \
  WORD_WRAPPER(name) {                                                                                                 \
    long result = FORWARD(name);                                                                                       \
    if (!(int)result && followed_thread()) descriptor_changed((int)a, INHERITED);                                      \
    return result;                                                                                                     \
  }
GIVES_ADDRESS(bind)
GIVES_ADDRESS(listen)

static long wrap_close_range(WORDS) {
  long result = FORWARD(close_range);
  descriptors_forget(a, b);
  return result;
}
EXPORT_VERSION(wrap_close_range, close_range, "@GLIBC_2.34");

static long wrap_closefrom(WORDS) {
  long result = FORWARD(closefrom);
  descriptors_forget(a, UINT_MAX);
  return result;
}
EXPORT_VERSION(wrap_closefrom, closefrom, "@GLIBC_2.34");
