/* The calling thread's place in its innermost team, and waits that name the right code after a tail call. */
#pragma once
#include "core/module.h"
#include "core/team.h"
#include "runtime.h"

/* A worker keeps its last one while it is in the pool, where it runs only that team's tasks. */
struct member {
  const void *team; /* never read through: it may be gone */
  const void *body; /* the region's or task's function that is running */
  struct runtime *runtime;
  pid_t pid;        /* of the process that recorded the team, or 0 */
  uint32_t threads; /* known only to the master, once is_alone has asked */
  bool master, legacy;
  uint16_t unwrapped_starts; /* legacy regions within this one that are not recorded */
};

extern HIDDEN THREAD_LOCAL struct member member;

/* False also in the child of a fork, whose stream knows nothing of the team. */
static inline bool in_recorded_team(void) { return member.pid && member.pid == image.pid; }

/* A team of one has nobody to wait for, so its time in a barrier is the runtime's work. */
static inline bool is_alone(void) {
  if (!member.master) return false;
  if (!member.threads) member.threads = (uint32_t)runtime_function(member.runtime, ID_omp_get_num_threads)(0);
  return member.threads == 1;
}

/* The calling thread's stack, with the body that a tail call from it has taken off. */
uint32_t member_stack(struct thread *thread, const void *site, uint64_t now);

static inline void member_call_begin(struct call *call) {
  call_begin(call);
  struct thread *thread = call->thread;
  if (likely(!in_probe((uintptr_t)call->site)) || !thread) return;
  thread->status->stack = member_stack(thread, call->site, thread->status->ticks);
  thread->call.partial_stack = false;
}

/* For calls that often have nothing to wait for. */
void member_call_end_unless_brief(struct call *call);

/* Evaluates `real_call` as a wait for tasks. */
#define AWAITING_TASKS(site_, real_call)                                                                               \
  ({                                                                                                                   \
    struct call call_ = {KIND_TASKWAIT, .site = (site_)};                                                              \
    member_call_begin(&call_);                                                                                         \
    long result_ = (real_call);                                                                                        \
    member_call_end_unless_brief(&call_);                                                                              \
    result_;                                                                                                           \
  })

/* Records a release that wakes one thread. `ticks` comes from release_begin. */
void member_release(struct thread *thread, const void *object, const void *site, uint64_t ticks);

static inline bool holds(const struct thread *thread, const void *lock) {
  for (uint32_t index = thread->status->held_count; index--;)
    if (thread->status->held[index] == (uintptr_t)lock) return true;
  return false;
}
