/* Teams of threads, and waits that a runtime reports by two callbacks or runs tasks inside: what a
 * parallel runtime is lowered to, beside call.h. Every function takes the result of followed_thread(),
 * which must not be NULL. A team is known by an address that no other team has while it lasts. */
#pragma once
#include "call.h"

/* Taking a free lock through a runtime's callbacks lasts about this long at most. */
enum { BRIEF_PER_MICROSECOND = 2 };

/* Returns the id of a stack that is only `pc`, an exact address, called from the stack `callers`. */
uint32_t team_stack_at(struct thread *thread, uintptr_t pc, uint32_t callers);

/* Returns the id of the calling thread's stack. `site` is the wrapper's return address. */
uint32_t team_stack_here(struct thread *thread, const void *site, uint64_t now);

/* The master forks. `ticks` comes from release_begin, and `stack` says which region this is. */
void team_begin(struct thread *thread, const void *team, uint32_t stack, uint64_t ticks);

/* Another thread starts its part. That ends the wait which it has been in since its last region. */
void team_enter(struct thread *thread, const void *team);

/* The master has joined. That ends its wait in the closing barrier. */
void team_end(struct thread *thread, const void *team, uint32_t threads);

/* The thread is about to queue a task, which may end another member's wait. */
void team_offer_task(struct thread *thread, const void *team, const void *site);

/* Opens a wait that lasts until wait_close, team_enter, team_end or the thread's end. It returns false,
 * and does nothing, inside another wait. A `stack` of 0 stands for that of the team's region. */
bool wait_open(struct thread *thread, enum wait_kind kind, const void *object, uint32_t stack);
void wait_close(struct thread *thread);

/* Leaves no event if the wait was too short to have been one. */
void wait_close_unless_brief(struct thread *thread);

struct paused_call {
  struct open_call call;
  struct within within;
  bool ended; /* as it was brief, or the recording was paused */
};

/* Makes what follows work, though it runs inside a wait of either sort: a task. It returns false, and
 * does nothing, if no wait is open. Otherwise wait_resume must follow, innermost first. */
bool wait_pause(struct thread *thread, struct paused_call *paused);
void wait_resume(struct thread *thread, const struct paused_call *paused);

/* The rest is for team_quick.c. */

void team_enter_slowly(struct thread *thread, const void *team);
void team_end_slowly(struct thread *thread, const void *team, uint32_t threads);
bool wait_open_slowly(struct thread *thread, enum wait_kind kind, const void *object, uint32_t stack);
void wait_close_slowly(struct thread *thread);

static inline bool in_unframed_wait(const struct thread *thread) {
  return thread->call.open && thread->call.frame == UNFRAMED;
}

static ALWAYS_INLINE void open_unframed(struct thread *thread, enum wait_kind kind, uint32_t object, uint32_t stack,
                                        uint64_t now, uint64_t pause) {
  struct status *status = thread->status;
  thread->yield_end = 0;
  thread->call = (struct open_call){.frame = UNFRAMED, .began_in = pause, .open = true};
  status->object = object;
  status->stack = stack;
  status->timed = status->holder = status->mutex = status->name = 0;
  status->ticks = now;
  ORDER();
  status->kind = kind;
}
