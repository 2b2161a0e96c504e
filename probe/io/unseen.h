/* Checks the bytes that wrappers saw against the kernel's own count for each thread. */
#pragma once
#include "core/thread.h"
#include <linux/limits.h>

struct io_state {
  struct io_state *next;
  uint32_t thread; /* its id until it has been checked, else 0 */
  pid_t tid;
  uint64_t read, written; /* what the kernel's count should be */
  char text[PATH_MAX];    /* too large for the program's stack */
};

/* NULL without `--io`. */
static inline struct io_state *io_state(const struct thread *thread) { return thread->area_states[AREA_IO]; }

/* Call it for bytes that the kernel counts, and that were recorded or were the probe's own. */
static inline void unseen_explain(const struct thread *thread, uint64_t read, uint64_t written) {
  struct io_state *state = io_state(thread);
  if (!state) return;
  POKE(state->read, state->read + read);
  POKE(state->written, state->written + written);
}

void unseen_image_start(void);
void unseen_thread_start(struct thread *thread);
void unseen_thread_end(struct thread *thread, uint64_t ticks, bool exiting);
