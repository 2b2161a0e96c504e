/* Stacks with Python's frames among the native ones. These may be called only once `python.loaded` is set. */
#pragma once
#include "core/arch.h"
#include "interpreter.h"

/* Unwinds, and returns the stack's id. `interrupted` says that a signal stopped the thread at `at`. A stack with the
 * interpreter in it changes while its return addresses do not, so a memo gets a `python_key` for it. */
uint32_t python_stack(struct thread *thread, struct registers at, bool interrupted, struct memo *memo);

/* The id that python_stack gave when the memo held and the Python frames were as they are now, or 0. */
uint32_t python_stack_again(struct thread *thread, const struct memo *memo);

/* Returns a stack of the innermost few Python frames, for a call from `site`, or 0 if there are none. */
uint32_t python_callers(struct thread *thread, const void *site);
