/* Waits, blocked calls and releases: the vocabulary that every wrapper is lowered to.
 *
 * A call in progress lives only in the thread's status. Its events are written when it ends, so one
 * that turns out not to have blocked leaves none, and the status speaks for one that never ends.
 * Calls that a thread makes inside a call are part of it. */
#pragma once
#include "clock.h"
#include "put_off_annotation.h"
#include "thread.h"

/* Lives in the wrapper's frame, which is how the probe notices that the thread jumped out of it. */
struct call {
  enum wait_kind kind;
  const void *site;
  const volatile void *object, *mutex;
  pid_t holder;
  uint32_t name;
  uint32_t object_id; /* of an object that has no address */
  bool timed, shared;
  bool indirect;         /* `site` is in a library, so it is no stand-in for the stack */
  bool in_poll;          /* it goes on with a loop of tests; see polling.h */
  struct thread *thread; /* set by call_begin; NULL if the call is not recorded */
  uint64_t canary;
};

void call_begin(struct call *call);

/* Records the call. `code` is its errno, and `child` the pid that it reaped. */
void call_end_reaping(struct call *call, int code, pid_t child);
static inline void call_end(struct call *call, int code) { call_end_reaping(call, code, 0); }

/* Notes, before a call ends, that it has outlasted its deadline. */
void call_expired(struct call *call, uint64_t nanos_ago);

/* Leaves no event: the call did not wait. */
void call_discard(struct call *call);

/* Reports, once, whether the sampling signal alone made the call fail with EINTR. */
static inline bool call_should_retry(struct call *call) {
  struct thread *thread = call->thread;
  if (!thread || likely(!PEEK(thread->call.interrupted))) return false;
  POKE(thread->call.interrupted, false);
  return !PEEK(thread->call.handled);
}

/* Runs `attempt` until anything but sampling ends it. */
#define UNINTERRUPTED(call, attempt)                                                                                   \
  ({                                                                                                                   \
    int errno_before_ = errno;                                                                                         \
    __auto_type result_ = (attempt);                                                                                   \
    while (call_should_retry(call)) errno = errno_before_, result_ = (attempt);                                        \
    result_;                                                                                                           \
  })

/* A release is stamped before it happens, and recorded afterwards so that no waiter is kept waiting.
 * A sample in between is put off, or it would push the release past the end of the wait that it ended. */
static inline uint64_t release_begin(struct thread *thread) {
  POKE(thread->releasing, true);
  ORDER();
  return ticks_now();
}

/* Ends a release that failed, or woke nobody. */
void release_discard(struct thread *thread);

struct release {
  const void *site;
  const volatile void *object;
  bool shared;
  uint32_t wakes;
  uint64_t ticks;
};
void record_release(struct thread *thread, const struct release *release);

/* The rest is for code that has entered the probe. */

/* An UNFRAMED wait with this canary is over, since whoever would have told of its end has gone. */
extern HIDDEN uint64_t lapsed_canary;

/* Closes the open call if it is over: a yield loop, or a call that the thread has jumped out of.
 * Returns whether one is still open. */
bool call_settle(struct thread *thread, uintptr_t sp, uint64_t now);
bool call_settle_at(struct thread *thread, const struct registers *interrupted, uint64_t now);

/* Gets the stream ready for an event that is no part of a call. */
void call_before_event(struct thread *thread, uint64_t now);

/* Enters the probe for such events, and returns their time. thread_leave must follow. */
static ALWAYS_INLINE uint64_t event_begin(struct thread *thread) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (unlikely(thread->put_off.any || thread->call.open || thread->yield_end ||
               now > PEEK(clock_state.next_calibration)))
    call_before_event(thread, now);
  return now;
}

/* Whether the wrapper that left `canary` in its frame is still running, further up than `sp` on the same stack. */
bool frame_is_live(struct thread *thread, const uint64_t *canary, uint64_t expected, uintptr_t sp);

/* The first half of call_end, for calls whose details follow their end. It returns the thread, entered,
 * unless the call was closed meanwhile or a fork came between. */
static ALWAYS_INLINE struct thread *call_enter_to_close(const struct call *call) {
  struct thread *thread = call->thread;
  if (!thread || unlikely(thread != followed_thread())) return NULL;
  THREAD_ENTER(thread);
  if (likely(thread->call.open && thread->call.frame == call)) return thread;
  thread_leave(thread);
  return NULL;
}

/* The second half, which returns as call_write_end does. thread_leave must follow. */
bool call_close(struct thread *thread, uint64_t now, int code, pid_t child);

/* Does the same for a call that has been made before, and writes its one message, whose group is its object. A loop's
 * messages are mostly the same too, and then one short event says it all. Returns false if it has done nothing. */
bool call_close_as_before(struct thread *thread, uint64_t now, bool sends, struct message message);

/* Closes the open call in any case. */
void call_abandon(struct thread *thread, uint64_t now);

/* Starts afresh after the thread jumped out of the probe itself, which left its call half recorded. */
void call_recover(struct thread *thread);

/* Writes the open call's beginning, once. */
void call_write_begin(struct thread *thread);

/* Writes the open call's events, and closes it. Returns false if it lay within a pause, and left none. */
bool call_write_end(struct thread *thread, uint64_t ticks, int code, pid_t child);

/* Takes the sample that release_begin put off, if there is one. A stack of 0 is found if need be. */
void release_end(struct thread *thread, uint32_t stack);

/* Opens a call in the status. */
void call_open(struct thread *thread, const struct call *call, uint64_t ticks);

static ALWAYS_INLINE void call_open_by_ids(struct thread *thread, const struct call *call, uint32_t stack,
                                           uint32_t object, uint32_t mutex, uint64_t ticks) {
  struct status *status = thread->status;
  uint64_t pause = current_pause(thread);
  if (unlikely(pause)) put_off_show_annotations(thread);
  thread->call = (struct open_call){.began_in = pause, .open = true};
  status->mutex = mutex;
  status->object = object;
  status->stack = stack;
  status->timed = call->timed;
  status->holder = call->holder;
  status->name = call->name;
  status->ticks = ticks;
  ORDER();
  status->kind = call->kind;
}

/* Makes the open call that of a wrapper's frame. */
static ALWAYS_INLINE void call_take_open(struct thread *thread, struct call *call, uint64_t now) {
  call->thread = thread;
  thread->call.frame = call;
  thread->call.canary = call->canary = ~now;
}
