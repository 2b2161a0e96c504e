/* Forwarding to a marker library, which may be absent, loaded privately, or unloaded and loaded again. */
#pragma once
#include "core/real.h"

struct forward {
  const char *name;
  void *address;
  uint64_t looked_in; /* the state of the loaded objects for which `address` holds */
};

/* The next definition of the function, or NULL. */
void *forward_address(struct forward *forward);

/* The same, for another way to find it. */
void *forward_found_by(struct forward *forward, void *(*look_up)(const char *name));

/* Says where a library's function is, before its symbol is made to lead to the wrapper. Returns false if that must not
 * be done. Only a listener for loads may call it. */
bool forward_past(const void *wrapper, void *real);

#define FORWARD_TO(type, name_)                                                                                        \
  ({                                                                                                                   \
    static struct forward forward_ = {.name = (name_)};                                                                \
    (type) forward_address(&forward_);                                                                                 \
  })

/* Set while a marker call is being forwarded. What comes back into the probe meanwhile is the same call by
 * another route, or the library's own business, and is only forwarded. */
extern HIDDEN THREAD_LOCAL bool forwarding;

static inline bool forwarding_begin(void) {
  bool outer = forwarding;
  forwarding = true;
  return outer;
}

static inline void forwarding_end(const bool *outer) { forwarding = *outer; }

/* Evaluates an expression, which may be void, with `forwarding` set. */
#define FORWARDED(expression)                                                                                          \
  ({                                                                                                                   \
    __attribute__((cleanup(forwarding_end), unused)) bool outer_ = forwarding_begin();                                 \
    expression;                                                                                                        \
  })
