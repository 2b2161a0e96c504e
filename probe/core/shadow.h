/* The shadow stack's insides, which the compiler's hooks need inline. */
#pragma once
#include "frames.h"

struct frame {
  uintptr_t base;       /* functions that were inlined into one another share it */
  uintptr_t returns_to; /* what lay below the base; 0 if the base is only the stack pointer */
  uintptr_t key;        /* the function, or the label */
  uintptr_t site;       /* the hook's return address; 0 for a label */
  uint32_t region;      /* 0 unless the stream has it open */
};

struct shadow {
  struct frame *top;          /* `first` when no call is open */
  struct frame *first, *last; /* `first` is no call, and has the highest base */
};

/* Returns NULL, having stopped the recording, if there is no memory. */
struct shadow *shadow_of(struct thread *thread);

/* `outermost` says that the frame is new, so that no open call may share it with another function. */
void shadow_enter(struct thread *thread, uint64_t now, const struct frame *frame, bool outermost);
void shadow_leave(struct thread *thread, uint64_t now, uintptr_t key, uintptr_t base);
