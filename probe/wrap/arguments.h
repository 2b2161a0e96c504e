/* How much of the caller's stack a wrapped call must pass on, so that the function finds all its arguments. */
#pragma once
#include "core/thread.h"

/* `base` is where they start; the caller's frame pointer and the return address lie below it. `stated` is their size if
 * the rule knows it, or else 0. The result is a multiple of 16, or NO_ROOM if the copy might overflow the stack. */
enum { NO_ROOM = -1 };
long argument_bytes(struct thread *thread, uintptr_t base, size_t stated);

/* How many of these bytes can be read. */
size_t readable_bytes(const struct thread *thread, uintptr_t address, size_t size);
