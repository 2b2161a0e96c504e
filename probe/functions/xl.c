/* The hooks of IBM XL's -qfunctrace, which name their function. */
#include "core/real.h"
#include "hooks.h"
#include "next.h"

typedef void hook(const char *function, const char *file, int line, void **own);
hook __func_trace_enter, __func_trace_exit;

static const char *or_empty(const char *function) { return function ? function : ""; }

EXPORT void __func_trace_enter(const char *function, const char *file, int line, void **own) {
  hook *next = NEXT_OR_NULL(__func_trace_enter);
  if (next) next(function, file, line, own);
  hook_called(&(struct hook_call){(uintptr_t)or_empty(function), KEY_NAME, CALLERS_REGISTERS, false}, true, false);
}

/* Nothing else says whether the function has jumped here. */
static bool returns_for_top(struct registers at) {
  const struct thread *thread = followed_thread();
  const struct shadow *shadow = thread ? thread->area_states[AREA_FRAMES] : NULL;
  return shadow && shadow->top->base == at.sp && shadow->top->returns_to == at.pc;
}

EXPORT void __func_trace_exit(const char *function, const char *file, int line, void **own) {
  struct registers at = CALLERS_REGISTERS;
  hook_called(&(struct hook_call){(uintptr_t)or_empty(function), KEY_NAME, at, returns_for_top(at)}, false, false);
  hook *next = NEXT_OR_NULL(__func_trace_exit);
  if (next) next(function, file, line, own);
}
