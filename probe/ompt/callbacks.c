/* Translates the runtime's callbacks. The user's tool goes first, except where that would put its time
 * inside a wait. */
#include "callbacks.h"
#include "core/real.h"
#include "guest.h"
#include "lock.h"
#include "region.h"
#include "runtime.h"
#include "sync.h"
#include "task.h"

#define TELL_GUEST(event, callback, ...)                                                                               \
  ({                                                                                                                   \
    __typeof__(&(callback)) guests_ = (__typeof__(&(callback)))PEEK(guest_callbacks[event]);                           \
    if (unlikely(guests_)) guests_(__VA_ARGS__);                                                                       \
  })

/* Calls a function with the thread and its innermost scope, if the thread is traced. */
#define IN_SCOPE(function, ...)                                                                                        \
  ({                                                                                                                   \
    struct thread *thread_ = followed_thread();                                                                        \
    struct scope *top_ = likely(thread_) ? scope_top(thread_) : NULL;                                                  \
    if (likely(top_)) function(thread_, top_, ##__VA_ARGS__);                                                          \
  })

/* The thread, if it has its scopes and no other tool wants the event. A loop's callbacks then only jump on, where their
 * general forms would save every argument. */
static ALWAYS_INLINE struct thread *usual_thread(int event) {
  struct thread *thread = self;
  return likely(is_ready(thread) && scopes.owner == thread && !PEEK(guest_callbacks[event])) ? thread : NULL;
}

static void on_thread_begin(int type, void *data) {
  TELL_GUEST(ON_THREAD_BEGIN, on_thread_begin, type, data);
  struct thread *thread = followed_thread();
  if (thread && type == THREAD_IS_WORKER) pool_join(thread);
}

static void on_thread_end(void *data) {
  IN_SCOPE(pool_leave);
  TELL_GUEST(ON_THREAD_END, on_thread_end, data);
}

static NOINLINE void on_any_parallel_begin(void *task, const void *frame, void *team, unsigned requested, int flags,
                                           const void *construct) {
  TELL_GUEST(ON_PARALLEL_BEGIN, on_any_parallel_begin, task, frame, team, requested, flags, construct);
  IN_SCOPE(region_fork, requested, flags & PARALLEL_IS_LEAGUE, construct);
}

static void on_parallel_begin(void *task, const void *frame, void *team, unsigned requested, int flags,
                              const void *construct) {
  struct thread *thread = usual_thread(ON_PARALLEL_BEGIN);
  if (unlikely(!thread)) on_any_parallel_begin(task, frame, team, requested, flags, construct);
  else region_fork(thread, scopes.top, requested, flags & PARALLEL_IS_LEAGUE, construct);
}

static NOINLINE void on_any_implicit_task(int endpoint, void *team, void *task, unsigned size, unsigned index,
                                          int flags) {
  if (endpoint == ENDPOINT_BEGIN) {
    region_forked();
    IN_SCOPE(region_enter, team, size, flags & TASK_IS_INITIAL);
  } else {
    IN_SCOPE(region_leave, flags & TASK_IS_INITIAL);
  }
  TELL_GUEST(ON_IMPLICIT_TASK, on_any_implicit_task, endpoint, team, task, size, index, flags);
}

static void on_implicit_task(int endpoint, void *team, void *task, unsigned size, unsigned index, int flags) {
  struct thread *thread = usual_thread(ON_IMPLICIT_TASK);
  if (unlikely(!thread)) on_any_implicit_task(endpoint, team, task, size, index, flags);
  else if (endpoint == ENDPOINT_BEGIN) region_enter(thread, scopes.top, team, size, flags & TASK_IS_INITIAL);
  else region_leave(thread, scopes.top, flags & TASK_IS_INITIAL);
}

static enum scope_kind scope_of_sync(int kind) {
  return kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP ? SCOPE_TASKWAIT : SCOPE_BARRIER;
}

/* The team is gone after its closing barrier. */
static NOINLINE void on_any_sync_wait(int kind, int endpoint, void *team, void *task, const void *construct) {
  if (endpoint != ENDPOINT_BEGIN) IN_SCOPE(sync_end, !team);
  TELL_GUEST(ON_SYNC_REGION_WAIT, on_any_sync_wait, kind, endpoint, team, task, construct);
  if (endpoint == ENDPOINT_BEGIN) IN_SCOPE(sync_begin, scope_of_sync(kind), construct);
}

static void on_sync_wait(int kind, int endpoint, void *team, void *task, const void *construct) {
  struct thread *thread = usual_thread(ON_SYNC_REGION_WAIT);
  if (unlikely(!thread)) on_any_sync_wait(kind, endpoint, team, task, construct);
  else if (endpoint == ENDPOINT_BEGIN) sync_begin(thread, scopes.top, scope_of_sync(kind), construct);
  else sync_end(thread, scopes.top, !team);
}

/* A wait for dependences is reported as a task, from its creation to its completion. */
static void on_task_create(void *parent, const void *frame, void *task, int flags, int depends, const void *construct) {
  TELL_GUEST(ON_TASK_CREATE, on_task_create, parent, frame, task, flags, depends, construct);
  if (unlikely(flags & TASK_IS_TASKWAIT)) return IN_SCOPE(sync_begin, SCOPE_TASKWAIT, construct);
  struct thread *thread = followed_thread();
  if (thread && flags & TASK_IS_EXPLICIT) task_created(thread, task, construct ? construct : SITE);
  IN_SCOPE(sync_offer_task, construct ? construct : SITE);
}

static void on_task_schedule(void *from, int status, void *to) {
  bool suspended = status == STATUS_SWITCH || status == STATUS_YIELD;
  struct thread *thread = followed_thread();
  if (thread) task_switched(thread, from, to, suspended);
  if (status == STATUS_TASKWAIT_COMPLETE) IN_SCOPE(sync_end, false);
  else if (to) IN_SCOPE(sync_switch_task, from, to, suspended);
  TELL_GUEST(ON_TASK_SCHEDULE, on_task_schedule, from, status, to);
}

static const void *lock_at(uint64_t wait_id) { return (const void *)(uintptr_t)wait_id; }

static void on_acquire(int kind, unsigned hint, unsigned implementation, uint64_t wait_id, const void *construct) {
  TELL_GUEST(ON_MUTEX_ACQUIRE, on_acquire, kind, hint, implementation, wait_id, construct);
  struct thread *thread = followed_thread();
  if (thread && !runtime_only_tests(kind, SITE)) lock_request(thread, kind, lock_at(wait_id), construct);
}

static void on_acquired(int kind, uint64_t wait_id, const void *construct) {
  struct thread *thread = followed_thread();
  if (thread) lock_acquired(thread, kind, lock_at(wait_id));
  TELL_GUEST(ON_MUTEX_ACQUIRED, on_acquired, kind, wait_id, construct);
}

static void on_nest_lock(int endpoint, uint64_t wait_id, const void *construct) {
  struct thread *thread = followed_thread();
  if (thread && endpoint == ENDPOINT_BEGIN) lock_reacquired(thread, lock_at(wait_id));
  TELL_GUEST(ON_NEST_LOCK, on_nest_lock, endpoint, wait_id, construct);
}

static void on_released(int kind, uint64_t wait_id, const void *construct) {
  struct thread *thread = followed_thread();
  if (thread) lock_released(thread, kind, lock_at(wait_id), construct);
  TELL_GUEST(ON_MUTEX_RELEASED, on_released, kind, wait_id, construct);
}

const ompt_function probe_callbacks[OMPT_EVENTS] = {
    [ON_THREAD_BEGIN] = (ompt_function)on_thread_begin,     [ON_THREAD_END] = (ompt_function)on_thread_end,
    [ON_PARALLEL_BEGIN] = (ompt_function)on_parallel_begin, [ON_IMPLICIT_TASK] = (ompt_function)on_implicit_task,
    [ON_SYNC_REGION_WAIT] = (ompt_function)on_sync_wait,    [ON_TASK_CREATE] = (ompt_function)on_task_create,
    [ON_TASK_SCHEDULE] = (ompt_function)on_task_schedule,   [ON_MUTEX_ACQUIRE] = (ompt_function)on_acquire,
    [ON_MUTEX_ACQUIRED] = (ompt_function)on_acquired,       [ON_NEST_LOCK] = (ompt_function)on_nest_lock,
    [ON_MUTEX_RELEASED] = (ompt_function)on_released,
};

bool callbacks_register(ompt_set_callback set) {
  if (set(ON_SYNC_REGION_WAIT, probe_callbacks[ON_SYNC_REGION_WAIT]) != SET_ALWAYS) return false;
  for (int event = 0; event < OMPT_EVENTS; event++)
    if (probe_callbacks[event]) set(event, probe_callbacks[event]);
  return true;
}

static int answer_no_tool(void) { return CONTROL_NO_TOOL; }

void callbacks_refuse_control(ompt_set_callback set) { set(ON_CONTROL_TOOL, (ompt_function)answer_no_tool); }
