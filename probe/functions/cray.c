/* Cray's names for the hooks of -finstrument-functions. */
#include "hooks.h"
#include "next.h"

typedef void hook(const void *function, const void *caller);
hook __pat_tp_func_entry, __pat_tp_func_return;

EXPORT void __pat_tp_func_entry(const void *function, const void *caller) {
  hook *next = NEXT_OR_NULL(__pat_tp_func_entry);
  if (next) next(function, caller);
  hook_called(&(struct hook_call){(uintptr_t)function, KEY_ADDRESS, CALLERS_REGISTERS, false}, true, false);
}

EXPORT void __pat_tp_func_return(const void *function, const void *caller) {
  hook_called(&(struct hook_call){(uintptr_t)function, KEY_ADDRESS, CALLERS_REGISTERS, SITE == caller}, false, false);
  hook *next = NEXT_OR_NULL(__pat_tp_func_return);
  if (next) next(function, caller);
}
