/* A call that ends a function is a jump, and its return address is not in the module that made it. With several
 * runtimes that module decides which one is meant. So each import of a library that is opened at run time leads to a
 * stub of its own, which notes the import and jumps on to the wrapper. */
#pragma once
#include "runtime.h"

struct route {
  const void *wrapper; /* first, where the stub reads it */
  uintptr_t *slot;
  struct runtime *runtime; /* NULL unless the library is deep-bound */
  bool was_lazy;           /* the loader had not filled the slot yet */
};

/* Of the call that has just begun, until runtime_search takes it. */
extern HIDDEN THREAD_LOCAL const struct route *route_taken;

/* NULL if the address is no stub's. */
const struct route *route_by_stub(uintptr_t address);
