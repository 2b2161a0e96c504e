/* Waiters count themselves by address, so that a release is recorded only if someone may be waiting.
 * The table cannot see other processes, so objects that are shared with them always record. */
#pragma once
#include "core/call.h"
#include "core/held.h"

enum { WAITER_SLOTS = 1 << 14 };
extern HIDDEN uint32_t waiter_counts[WAITER_SLOTS];

static inline uint32_t *waiters_of(const volatile void *object) {
  return &waiter_counts[hash_with(0, (uintptr_t)object) % WAITER_SLOTS];
}

/* A waiter that is cancelled stays counted, which only costs some needless events. */
static inline void counted_begin(struct call *call) {
  __atomic_add_fetch(waiters_of(call->object), 1, __ATOMIC_SEQ_CST);
  call_begin(call);
}

static inline void counted_end(struct call *call, int code) {
  __atomic_sub_fetch(waiters_of(call->object), 1, __ATOMIC_RELAXED);
  call_end(call, code);
}

/* Begins a counted wait that outlives the wrapper's frame, unless the thread is in a call already. It began at
 * `since`, or now if that is 0. Only unframed_end on the same object ends it. */
void unframed_begin(struct thread *thread, const struct call *call, uint64_t since);
void unframed_end(struct thread *thread, const volatile void *object, int code);

/* Runs `release_call`, and records it if the object has waiters before or after. */
#define RELEASING(thread, object_, shared_, wakes_, site_, release_call)                                               \
  ({                                                                                                                   \
    bool is_shared_ = (shared_);                                                                                       \
    uint64_t ticks_ = is_shared_ || PEEK(*waiters_of(object_)) ? release_begin(thread) : 0;                            \
    int result_ = (release_call);                                                                                      \
    if (unlikely(ticks_ || PEEK(*waiters_of(object_))) && !result_)                                                    \
      record_release(thread, &(struct release){site_, object_, is_shared_, wakes_, ticks_ ? ticks_ : ticks_now()});    \
    else if (unlikely(ticks_)) release_discard(thread);                                                                \
    result_;                                                                                                           \
  })

/* Where an object shows that it is shared between processes. */
struct sharing_mark {
  uint8_t offset, mask, value;
};
extern HIDDEN struct sharing_marks { struct sharing_mark condition, rwlock, semaphore, barrier; } sharing_marks;

static inline bool is_shared(const void *object, struct sharing_mark mark) {
  return (PEEK(((const uint8_t *)object)[mark.offset]) & mark.mask) == mark.value;
}
