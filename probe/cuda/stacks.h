/* The stacks of calls to CUDA. The probe is called by CUPTI, so its return address is no stand-in for one. */
#pragma once
#include "core/thread.h"

enum { RECENT_STACKS = 1024 };

/* A thread's last whole stack for each kind of call. */
struct recent_stacks {
  struct recent_stack {
    uint64_t key;
    uint32_t stack;
  } slots[RECENT_STACKS];
};

struct found_stack {
  uint32_t id;
  bool exact;
};

/* Finds the stack within the budget for unwinding. Beyond that, it gives Python's innermost frames, or else the last
 * stack with the same function, kernel and depth. Both names are ids. */
struct found_stack stack_of_call(struct thread *thread, struct recent_stacks *recent, uint32_t function,
                                 uint32_t kernel, const void *site, uint64_t now);
