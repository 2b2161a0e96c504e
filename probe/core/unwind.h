#pragma once
#include "arch.h"
#include "thread.h"

/* Fills the thread's `pcs` from the innermost frame on, without the probe's own frames. If the stack
 * can be recognised later by its return addresses, it notes them in `memo`, else it leaves that empty. */
struct addresses unwind(struct thread *thread, struct registers at, struct memo *memo);

/* The part of the stack that a frame takes up. It is empty if that is not known. */
struct frame_extent {
  uintptr_t low, high;
};

/* Like unwind, and fills in each frame's extent. It sets `interrupted` if the stack goes through a signal's handler. */
struct addresses unwind_with_extents(struct thread *thread, struct registers at, struct memo *memo,
                                     struct frame_extent *extents, bool *interrupted);

/* Whether unwinding comes to the frame with this base and return address. */
bool unwinds_to(struct thread *thread, struct registers at, uintptr_t base, uintptr_t returns_to);

/* Whether the code at a return address is in no handler, and was not called by the probe, as far up as an address of
 * the thread's own stack. It writes nothing, so it may interrupt the probe. */
bool plain_calls_up_to(const struct thread *thread, struct registers at, uintptr_t address);

/* What unwinding says of an address of some stack. */
enum stack_place {
  PLACE_UNKNOWN,
  PLACE_IN_PROBE,   /* it is in a frame of the probe's */
  PLACE_IN_PROGRAM, /* it is in any other frame */
  PLACE_ELSEWHERE,  /* the program's frames end without it: it is on another stack, or unwind tables are missing */
};
enum stack_place place_in_stack(struct thread *thread, struct registers at, uintptr_t address);
