/* The copies of libomp that have started the probe as their tool, and the addresses that they report. */
#pragma once
#include "core/loader.h"
#include "core/thread.h"
#include "interface.h"

enum { MAX_RUNTIMES = 8 };

static inline bool is_libomp(const struct link_map *map) { return own_symbol(map, "__kmpc_fork_call"); }

/* `code` is any address in the runtime. */
void runtime_add(struct thread *thread, uintptr_t code);

/* Returns the stack of a construct's return address, or 0 if the runtime has lost it. */
uint32_t find_construct_stack(struct thread *thread, const void *construct);

static inline uint32_t construct_stack(struct thread *thread, const void *construct) {
  struct recent_id *recent = &thread->recent_construct;
  return likely(is_recent(recent, construct)) ? recent->id
                                              : make_recent(recent, construct, find_construct_stack(thread, construct));
}

/* The same, but it unwinds rather than return 0. */
uint32_t construct_stack_or_here(struct thread *thread, const void *construct);

/* Whether an acquisition gives up at once. `caller` is the callback's return address. */
bool runtime_only_tests(enum ompt_mutex kind, const void *caller);
