#pragma once
#include "arch.h"
#include "thread.h"

/* Fills the thread's `pcs` from the innermost frame on, without the probe's own frames. If the stack
 * can be recognised later by its return addresses, it notes them in `memo`, else it leaves that empty. */
struct addresses unwind(struct thread *thread, struct registers at, struct memo *memo);

/* Whether unwinding comes to the frame with this base and return address. */
bool unwinds_to(struct thread *thread, struct registers at, uintptr_t base, uintptr_t returns_to);

/* Whether unwinding proves that an address of the stack is in no frame of the probe's. */
bool outside_probe_frames(struct thread *thread, struct registers at, uintptr_t address);
