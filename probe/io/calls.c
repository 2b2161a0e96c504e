#include "blocking.h"
#include "words.h"

enum how { ONCE, RETRY, CLOSES };

struct blocking_function {
  struct real real;
  int kind;
  enum how how;
};

static NOINLINE long forward(WORDS, struct blocking_function *function, const void *site) {
  word_function real = real_address(&function->real);
  struct blocking blocking;
  blocking_begin(&blocking, function->kind, (int)a, site);
  long result = function->how == RETRY ? UNINTERRUPTED(&blocking.call, real(PASS)) : real(PASS);
  blocking_end(&blocking, function->kind == KIND_POLL && !(int)result ? ETIMEDOUT : 0);
  if (function->how == CLOSES) descriptor_forget((int)a);
  return result;
}

#define BODY(name, kind, how)                                                                                          \
  {                                                                                                                    \
    static struct blocking_function function = {{NULL, #name, NULL}, kind, how};                                       \
    return forward(PASS, &function, SITE);                                                                             \
  }
#define CALL(name, kind, how) WORD_WRAPPER(name) BODY(name, kind, how)
#define CALL_SINCE(name, version, kind, how)                                                                           \
  static long wrap_##name(WORDS) BODY(name, kind, how) EXPORT_VERSION(wrap_##name, name, "@GLIBC_" version);
#include "calls.def"
