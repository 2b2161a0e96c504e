#include "member.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/tasks.h"

THREAD_LOCAL struct member member;

uint32_t member_stack(struct thread *thread, const void *site, uint64_t now) {
  uint32_t stack = team_stack_here(thread, site, now);
  return member.body && in_probe((uintptr_t)site) ? team_stack_at(thread, (uintptr_t)member.body, stack) : stack;
}

void member_call_end_unless_brief(struct call *call) {
  struct thread *thread = call->thread;
  if (!thread || thread != followed_thread()) return;
  uint64_t now = ticks_now();
  if (call->kind == KIND_TASKWAIT && call_enter_to_close(call)) {
    bool dropped = taskwait_drop_if_brief(thread, now);
    thread_leave(thread);
    if (dropped) return;
  }
  if (thread->call.written || now - thread->status->ticks > microseconds(1) / BRIEF_PER_MICROSECOND) call_end(call, 0);
  else call_discard(call);
}

void member_release(struct thread *thread, const void *object, const void *site, uint64_t ticks) {
  if (!thread || thread != traced_thread()) return release_discard(thread);
  uint32_t stack = member_stack(thread, site, ticks);
  THREAD_ENTER(thread);
  call_before_event(thread, ticks);
  emit_release(&thread->events, ticks, define_object(thread, object, false), stack, 1);
  release_end(thread, stack);
  thread_leave(thread);
}
