/* Events that may happen inside a call, and must not decide whether that call is recorded. */
#pragma once
#include "core/call.h"
#include "core/stack.h"

/* Enters the probe as event_begin does. While an open call is unwritten, the time is that of its beginning:
 * writing it now would make it a blocked call, though it may yet return without having slept. */
static ALWAYS_INLINE uint64_t aside_begin(struct thread *thread) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  return call_settle(thread, thread->busy, now) && !thread->call.written ? thread->status->ticks : now;
}

/* A return address would not do: it mostly lies in stdio, `operator new` or the like. */
static ALWAYS_INLINE uint32_t aside_stack(struct thread *thread, const void *site) {
  uint32_t stack = stack_within_budget(thread, site, ticks_now());
  return likely(stack) ? stack : stack_whole(thread);
}
