/* The wrapped functions. Each has one of the stubs that are compiled into the probe, so no code is made at run time. */
#pragma once
#include "plan.h"

#ifdef HOLDUP_STATIC
#define STUB_COUNT 1
#else
#define STUB_COUNT 32768
#endif
#define STUB_SIZE 12 /* even, as C++ keeps a flag in the low bit of a pointer to a member function */

struct wrapped {
  void *target; /* the real function, or the probe's stand-in for it */
  const struct wrap_rule *rule;
  struct label label;
  const char *name;
  void *real;
  size_t size;
  uint32_t round; /* of loading, in which it was last found */
};

extern HIDDEN struct wrapped *wrapped_functions;
extern HIDDEN const char wrap_stubs[];

static inline uintptr_t stub_of(const struct wrapped *function) {
  return (uintptr_t)wrap_stubs + (function - wrapped_functions) * STUB_SIZE;
}

/* The function whose stub this is, or NULL. */
static inline struct wrapped *wrapped_by_stub(uintptr_t address) {
  uintptr_t index = (address - (uintptr_t)wrap_stubs) / STUB_SIZE;
  return index < STUB_COUNT && wrapped_functions ? &wrapped_functions[index] : NULL;
}

bool wrapped_start(void);

/* Without a name, it finds any of the names that the address has. */
struct wrapped *wrapped_find(uintptr_t real, const char *name);

/* Returns NULL if there is no stub left. A library that is loaded again in the same place gets its old ones. */
struct wrapped *wrapped_add(const struct wrap_rule *rule, const char *name, void *real, size_t size);
