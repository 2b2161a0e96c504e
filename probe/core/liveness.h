/* Tells which calls on the shadow stack the thread has jumped out of. Each function returns the innermost that it has
 * not. */
#pragma once
#include "shadow.h"

/* A jump leaves the outermost of its frames overwritten, and the others often untouched. */
enum { CHECKED_FRAMES = 8 };

/* `sp` is the stack pointer of code that runs. */
const struct frame *live_at(struct thread *thread, const struct shadow *shadow, uintptr_t sp);

/* Also sets the new frame's `foreign`. */
const struct frame *live_around(struct thread *thread, const struct shadow *shadow, struct frame *frame,
                                bool outermost);

/* Whether a new frame is plainly a call from the top one. False means that live_around must decide. */
static inline bool plainly_nests(const struct thread *thread, const struct frame *top, uintptr_t base,
                                 uintptr_t returns_to, uintptr_t site, bool outermost) {
  if (base == top->base) {
    if (outermost || returns_to != top->returns_to) return false;
    for (; top->base == base; top--)
      if (top->site == site) return false;
    return true;
  }
  if (likely(base == top->sp)) return frame_is_intact(top);
  if (top->foreign || base > top->sp || !on_own_stack(thread, base)) return false;
  for (int checked = 0; checked < CHECKED_FRAMES && top->key; checked++, top--)
    if (!frame_is_intact(top)) return false;
  return true;
}
