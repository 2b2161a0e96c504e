/* Gives stacks and objects their ids, and writes each definition before any thread can use it. */
#pragma once
#include "thread.h"

uint32_t define_stack(struct thread *thread, struct addresses pcs, uint32_t callers);
uint32_t define_address(struct thread *thread, uint64_t pc, uint32_t callers);

/* It never reads the object, which may be gone by now. */
uint32_t define_object(struct thread *thread, const volatile void *address, bool maybe_shared);

/* Text past MAX_NAME bytes is cut. */
enum { MAX_NAME = 4096 };
uint32_t define_name(struct thread *thread, struct text text);

/* `track` is a name's id. Without a name, the region is the function at `stack`. */
uint32_t define_region(struct thread *thread, uint32_t track, struct text name, uint32_t stack);

/* Warns once in each process image. */
#define WARN_ONCE(thread, reason)                                                                                      \
  ({                                                                                                                   \
    static pid_t warned_in_;                                                                                           \
    define_warning(thread, &warned_in_, reason);                                                                       \
  })
void define_warning(struct thread *thread, pid_t *warned_in, const char *reason);

/* For other definitions: what was remembered under a hash, or 0. */
uint64_t definition_hash(char what);
uint32_t definition_find(uint64_t hash);
uint32_t definition_new_id(void);
void definition_remember(uint64_t hash, uint32_t id);
