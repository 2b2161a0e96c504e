/* The calling thread's stack, within a budget. */
#pragma once
#include "arch.h"
#include "thread.h"

/* Returns the stack's id, or 0 if the thread has used up its budget for unwinding. `site` is the
 * wrapper's return address. */
uint32_t stack_within_budget(struct thread *thread, const void *site, uint64_t now);

/* Returns the stack's id, whatever it costs. */
uint32_t stack_whole(struct thread *thread);

/* The same, for a thread that a signal has interrupted. */
uint32_t stack_of_sample(struct thread *thread, struct registers at);

/* Returns the id of a stack that has only the return address, and under Python the innermost few frames. */
uint32_t stack_of_site(struct thread *thread, const void *site);

static inline uint32_t stack_or_site(struct thread *thread, const void *site, uint64_t now) {
  uint32_t stack = stack_within_budget(thread, site, now);
  return likely(stack) ? stack : stack_of_site(thread, site);
}
