#pragma once
#include "clock.h"
#include "emit_gen.h"
#include "thread.h"

/* Says in the trace what is missing from it, and the remedy. It is for code outside the probe. */
static inline void give_up(const char *reason) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  emit_gave_up(&thread->definitions, ticks_now(), text_of(reason));
  thread_leave(thread);
}
