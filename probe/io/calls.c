#include "channel/file_lock.h"
#include "flow.h"
#include "python/event_loop.h"
#include "words.h"

enum how { ONCE, RETRY };

/* Further kinds of function. */
enum {
  BY_COUNT = -1,   /* a select is a poll, but without descriptors a sleep, as in Python up to 3.10 */
  EVENT_LOOP = -2, /* a poll that event loops use */
};

struct blocking_function {
  struct real real;
  int kind;
  enum how how;
  enum flow flow;
  enum use use;
};

static ALWAYS_INLINE int kind_of_call(const struct blocking_function *function, int first_argument) {
  if (likely(function->kind >= 0)) return function->kind;
  return function->kind == BY_COUNT && !first_argument ? KIND_SLEEP : KIND_POLL;
}

static ALWAYS_INLINE long attempt(WORDS, struct blocking_function *function, const void *site,
                                  struct flowing *flowing) {
  word_function real = real_address(&function->real);
  struct blocking blocking;
  int kind = kind_of_call(function, (int)a);
  bool in_python_loop = unlikely(function->kind == EVENT_LOOP) && PEEK(python.loaded);
  if (in_python_loop) event_loop_polls();
  enum use use = kind == KIND_SLEEP ? SLEEPS : function->use;
  const long arguments[] = {PASS};
  if (use != SLEEPS || !file_lock_backs_off(&blocking, site)) blocking_begin(&blocking, kind, (int)a, site);
  if (use) use_begin(&blocking, use, arguments, site);
  if (flowing) flow_time(flowing);
  long result = function->how == RETRY ? UNINTERRUPTED(&blocking.call, real(PASS)) : real(PASS);
  if (flowing) flow_time(flowing);
  blocking_end(&blocking, use ? use_end(&blocking, use, arguments, result) : 0);
  if (in_python_loop) event_loop_has_polled();
  return result;
}

static NOINLINE long timed(WORDS, struct blocking_function *function, const void *site) {
  return attempt(PASS, function, site, NULL);
}

static NOINLINE void release_only(WORDS, enum use use, const void *site) {
  struct blocking never_open;
  never_open.call.thread = NULL;
  use_begin(&never_open, use, (const long[]){PASS}, site);
}

/* A call that cannot block may still end the waits of others. sendfile can always block, on its file. */
static NOINLINE long forward(WORDS, struct blocking_function *function, const void *site) {
  if (!transfers(function->use) || function->flow == SENDS_FILE || !followed_thread() || !never_blocks((int)a))
    return timed(PASS, function, site);
  release_only(PASS, function->use, site);
  return ((word_function)real_address(&function->real))(PASS);
}

static NOINLINE long account(WORDS, struct blocking_function *function, const void *site) {
  struct flowing flowing;
  flow_begin(&flowing, function->flow, (int)a, b, (int)c);
  long result = attempt(PASS, function, site, &flowing);
  flow_end(&flowing, result, site);
  return result;
}

#define BODY(name, kind, how, flow, use, ...)                                                                          \
  {                                                                                                                    \
    static struct blocking_function function = {{NULL, #name, NULL}, kind, how, flow, use};                            \
    return ((flow) != NO_FLOW && unlikely(io_watched) ? account : forward)(PASS, &function, SITE);                     \
  }
#define CALL(name, ...) WORD_WRAPPER(name) BODY(name, __VA_ARGS__, 0, 0, )
#define CALL_SINCE(name, version, ...)                                                                                 \
  static long wrap_##name(WORDS) BODY(name, __VA_ARGS__, 0, 0, ) EXPORT_VERSION(wrap_##name, name, "@GLIBC_" version);
#include "calls.def"
