#include "handler_work.h"
#include "call.h"
#include "emit_gen.h"

enum { BRIEF_MICROS = 50 };

bool handler_work_enter(void) {
  struct thread *thread = image_recording() ? self : NULL;
  if (!thread || !thread->call.open) return false;
  thread->call.handled = true;
  if (thread->busy || !thread->call.frame || thread->call.in_handler) return false;
  thread->handler.cpu = cpu_nanos();
  thread->handler.entered = ticks_now();
  ORDER();
  thread->call.in_handler = true;
  return true;
}

void handler_work_leave(void) {
  struct thread *thread = self;
  if (!is_ready(thread) || !thread->call.open || !thread->call.in_handler) return;
  THREAD_ENTER(thread);
  handler_work_end(thread, ticks_now());
  thread->call.in_handler = false;
  thread_leave(thread);
}

static bool is_blocked_call(uint32_t kind) { return kind >= KIND_SLEEP && kind <= KIND_SIGNAL; }

uint64_t handler_work_note(struct thread *thread, uint64_t now) {
  if (thread->call.handler_nested) return now;
  uint64_t cpu = cpu_nanos(), used = smaller(now, microseconds(cpu - thread->handler.cpu) / 1000);
  thread->handler.cpu = cpu;
  if (is_paused(thread)) return now;
  struct status *status = thread->status;
  if (!thread->call.written && (!is_blocked_call(status->kind) || used < microseconds(BRIEF_MICROS))) {
    thread->handler.entered = 0;
    return status->ticks = smaller(now, status->ticks + used);
  }
  call_write_begin(thread);
  /* A handler that has waited for nothing has worked all along, even while it was preempted. */
  emit_begin(&thread->events, thread->handler.entered ? thread->handler.entered : now - used, KIND_WORK, 0, 0, 0, 0, 0,
             0, 0);
  thread->handler.interrupted_kind = thread->events.within.kind;
  thread->events.within.kind = KIND_WORK;
  thread->call.handler_nested = true;
  return now;
}

void handler_work_end(struct thread *thread, uint64_t now) {
  handler_work_note(thread, now);
  thread->handler.entered = 0;
  if (!thread->call.handler_nested) return;
  emit_end(&thread->events, now, 0, 0);
  thread->events.within.kind = thread->handler.interrupted_kind;
  thread->call.handler_nested = false;
  thread->handler.cpu = cpu_nanos();
}
