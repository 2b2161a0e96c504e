#include "team.h"
#include "counters/counters.h"
#include "define.h"
#include "emit_gen.h"
#include "stack.h"
#include "system.h"
#include "tasks.h"

uint32_t team_stack_at(struct thread *thread, uintptr_t pc, uint32_t callers) {
  THREAD_ENTER(thread);
  uint32_t stack = define_address(thread, pc, callers);
  thread_leave(thread);
  return stack;
}

uint32_t team_stack_here(struct thread *thread, const void *site, uint64_t now) {
  THREAD_ENTER(thread);
  uint32_t stack = stack_or_site(thread, site, now);
  thread_leave(thread);
  return stack;
}

static ALWAYS_INLINE uint32_t team_id(struct thread *thread, const void *team) {
  struct recent_id *recent = &thread->recent_team;
  return likely(is_recent(recent, team)) ? recent->id : make_recent(recent, team, define_object(thread, team, false));
}

/* A runtime binds its threads after they start. */
static NOINLINE void record_affinity(struct thread *thread, uint64_t now) {
  long size = KERNEL(sched_getaffinity, 0, sizeof thread->pcs, thread->pcs);
  thread->in_a_team_before = true;
  if (!failed(size))
    emit_affinity(&thread->definitions, now, thread->id, (struct text){(const char *)thread->pcs, size});
}

/* Counters are read around these, so that a team's work can be told from its spinning. */
static bool parts_work(uint32_t kind) { return kind == KIND_BARRIER || kind == KIND_POOL; }

/* Ends the wait of wait_open, if one is open, and gets the stream ready for another event. */
static ALWAYS_INLINE void close_at(struct thread *thread, uint64_t now) {
  if (!in_unframed_wait(thread)) return call_before_event(thread, now);
  if (counters_wanted(EDGE_OPENMP) &&
      parts_work(thread->call.written ? thread->events.within.kind : thread->status->kind))
    counters_read(thread, now);
  call_write_end(thread, now, 0, 0);
  thread->voluntary_switches = -1;
}

/* Closes what an edge of a team would, if the thread is paused. */
static ALWAYS_INLINE bool paused_at_edge(struct thread *thread, uint64_t now) {
  if (likely(!is_paused(thread))) return false;
  if (in_unframed_wait(thread)) close_at(thread, now);
  return true;
}

void team_begin(struct thread *thread, const void *team, uint32_t stack, uint64_t ticks) {
  THREAD_ENTER(thread);
  if (likely(!is_paused(thread)) || !put_off_team_begin(thread, ticks, team_id(thread, team), stack)) {
    call_before_event(thread, ticks);
    counters_at(thread, EDGE_OPENMP, ticks);
    emit_team_begin(&thread->events, ticks, team_id(thread, team), stack);
  }
  release_end(thread, stack);
  thread_leave(thread);
}

void team_enter_slowly(struct thread *thread, const void *team) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (!paused_at_edge(thread, now) || !put_off_team_enter(thread, now, team_id(thread, team))) {
    thread_catch_up(thread);
    close_at(thread, now);
    counters_at(thread, EDGE_OPENMP, now);
    emit_team_enter(&thread->events, now, team_id(thread, team));
  }
  if (unlikely(!thread->in_a_team_before)) record_affinity(thread, now);
  thread_leave(thread);
}

void team_end_slowly(struct thread *thread, const void *team, uint32_t threads) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (!paused_at_edge(thread, now) || !put_off_team_end(thread, now, threads)) {
    thread_catch_up(thread);
    close_at(thread, now);
    counters_at(thread, EDGE_OPENMP, now);
    emit_team_end(&thread->events, now, team_id(thread, team), threads);
  }
  if (unlikely(!thread->in_a_team_before)) record_affinity(thread, now);
  thread_leave(thread);
}

/* Of a burst of tasks, one every few microseconds tells as well who ended a wait. */
enum { OFFER_MICROSECONDS = 5, OFFERS_PER_READING = 8 };

static THREAD_LOCAL uint8_t offers_to_skip;

void team_offer_task(struct thread *thread, const void *team, const void *site) {
  if (offers_to_skip) return (void)offers_to_skip--;
  uint64_t now = release_begin(thread);
  if (now - thread->offered_task < microseconds(OFFER_MICROSECONDS)) {
    /* Among tiny tasks, even reading the clock for each is too much. */
    if (has_many_brief_taskwaits(thread)) offers_to_skip = OFFERS_PER_READING - 1;
    return release_discard(thread);
  }
  thread->offered_task = now;
  record_release(thread, &(struct release){.site = site, .object = team, .wakes = 1, .ticks = now});
}

bool wait_open_slowly(struct thread *thread, enum wait_kind kind, const void *object, uint32_t stack) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  bool opens = likely(!thread->call.open) || !call_settle(thread, thread->busy, now);
  if (likely(opens)) {
    if (counters_wanted(EDGE_OPENMP) && parts_work(kind)) counters_read(thread, now);
    open_unframed(thread, kind, object ? team_id(thread, object) : 0, stack, now, current_pause(thread));
  }
  thread_leave(thread);
  return opens;
}

void wait_close_slowly(struct thread *thread) {
  THREAD_ENTER(thread);
  if (likely(in_unframed_wait(thread))) close_at(thread, ticks_now());
  thread_leave(thread);
}

void wait_close_unless_brief(struct thread *thread) {
  if (!in_unframed_wait(thread)) return;
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (!taskwait_drop_if_brief(thread, now) &&
      (thread->call.written || now - thread->status->ticks > microseconds(1) / BRIEF_PER_MICROSECOND))
    close_at(thread, now);
  thread->status->kind = 0;
  thread->call.open = false;
  thread_leave(thread);
}

/* A task must leave no events while the recording is paused, and need leave none if the wait was brief. The wait then
 * ends before it, and begins again after. Returns whether it has ended. */
static bool end_for_task(struct thread *thread, struct paused_call *paused, uint64_t now) {
  const struct status *status = thread->status;
  struct within unwritten = {status->kind, status->object, status->stack, status->name};
  *paused = (struct paused_call){thread->call, thread->call.written ? thread->events.within : unwritten, true};
  if (likely(!is_paused(thread))) return taskwait_drop_if_brief(thread, now);
  call_write_end(thread, now, 0, 0);
  return true;
}

static void begin_after_task(struct thread *thread, const struct paused_call *paused, uint64_t now) {
  struct status *status = thread->status;
  thread->call = (struct open_call){paused->call.frame, paused->call.canary, current_pause(thread), .open = true};
  thread->call.partial_stack = paused->call.partial_stack && !paused->call.written;
  status->object = paused->within.object;
  status->stack = paused->within.stack;
  status->name = paused->within.name;
  status->timed = status->holder = status->mutex = 0;
  status->ticks = now;
  ORDER();
  status->kind = paused->within.kind;
}

bool wait_pause(struct thread *thread, struct paused_call *paused) {
  if (!thread->call.open || !thread->call.frame) return false;
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (end_for_task(thread, paused, now)) return thread_leave(thread), true;
  bool sampled = sampled_while_scheduling(thread, now);
  call_write_begin(thread);
  *paused = (struct paused_call){thread->call, thread->events.within, false};
  emit_begin(&thread->events, now, KIND_WORK, 0, 0, 0, 0, 0, 0, 0);
  thread->events.within.kind = KIND_WORK;
  thread->call.open = false;
  if (unlikely(sampled)) record_scheduling_sample(thread, now, paused->within.stack);
  thread_leave(thread);
  return true;
}

void wait_resume(struct thread *thread, const struct paused_call *paused) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  call_abandon(thread, now);
  if (paused->ended) return begin_after_task(thread, paused, now), thread_leave(thread);
  thread_catch_up(thread);
  emit_end(&thread->events, now, 0, 0);
  thread->events.within = paused->within;
  thread->call = paused->call;
  thread->call.partial_stack = false; /* Its event is written. */
  thread_leave(thread);
}
