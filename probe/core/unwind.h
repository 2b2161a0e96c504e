#pragma once
#include "arch.h"
#include "thread.h"

/* Fills the thread's `pcs` from the innermost frame on, without the probe's own frames. If the stack
 * can be recognised later by its return addresses, it notes them in `memo`, else it leaves that empty. */
struct addresses unwind(struct thread *thread, struct registers at, struct memo *memo);
