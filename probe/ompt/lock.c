/* The runtime does not say whether a lock was free, so every request opens a wait, and entrants count
 * themselves by address to learn whether it was one. Locks that share a slot only cost needless events. */
#include "lock.h"
#include "core/held.h"
#include "core/real.h"
#include "core/team.h"
#include "runtime.h"

enum { SLOTS = 1 << 12, CACHE_LINE = 64 };

/* The low half of `entrants` counts the threads that hold or want the lock, the high half all that came. */
static const uint64_t one_inside = 1, one_arrival = (1ULL << 32) + 1;

static struct __attribute__((aligned(CACHE_LINE))) slot {
  uint64_t entrants;
  const void *lock; /* that the rest is about */
  pid_t holder;
  uint64_t taken_over; /* when it last passed on before its holder had reported the release */
} slots[SLOTS];

static THREAD_LOCAL struct {
  const void *lock;
  uint64_t entrants; /* just after this thread came */
  bool open;
} request;

static struct slot *slot_of(const void *lock) { return &slots[hash_with(0, (uintptr_t)lock) % SLOTS]; }
static bool crowded(uint64_t entrants) { return (uint32_t)entrants > 1; }
static uint64_t arrive(struct slot *slot) { return __atomic_add_fetch(&slot->entrants, one_arrival, __ATOMIC_SEQ_CST); }
static void depart(struct slot *slot) { __atomic_sub_fetch(&slot->entrants, one_inside, __ATOMIC_RELEASE); }

static enum wait_kind wait_kind_of(enum ompt_mutex kind) {
  switch (kind) {
  case MUTEX_CRITICAL: return KIND_CRITICAL;
  case MUTEX_ATOMIC: return KIND_ATOMIC;
  case MUTEX_ORDERED: return KIND_ORDERED;
  default: return KIND_MUTEX;
  }
}

/* It reads no clock, so being preempted on the way to a free lock does not make a wait. */
static void discard_wait(struct thread *thread) {
  if (unlikely(thread->call.written)) return wait_close(thread);
  THREAD_ENTER(thread);
  thread->status->kind = 0;
  thread->call.open = false;
  thread_leave(thread);
}

/* Ends a request that did not lead to a new hold. */
static void withdraw(struct thread *thread) {
  depart(slot_of(request.lock));
  if (request.open) discard_wait(thread);
  request.lock = NULL;
}

void lock_request(struct thread *thread, enum ompt_mutex kind, const void *lock, const void *construct) {
  if (unlikely(request.lock)) withdraw(thread); /* a failed test that was not recognised */
  struct slot *slot = slot_of(lock);
  request.lock = lock;
  request.open = wait_open(thread, wait_kind_of(kind), lock, construct_stack_or_here(thread, construct));
  request.entrants = arrive(slot);
  if (request.open && PEEK(slot->lock) == lock) thread->status->holder = PEEK(slot->holder);
}

/* A release is reported after it happened, which may be after the wait that it ended is over. The new
 * holder then leaves a time for it that lies inside the wait. */
static void take_over(struct slot *slot, const void *lock, pid_t tid) {
  if (PEEK(slot->holder)) POKE(slot->taken_over, ticks_now());
  POKE(slot->lock, lock);
  __atomic_store_n(&slot->holder, tid, __ATOMIC_SEQ_CST);
}

void lock_acquired(struct thread *thread, enum ompt_mutex kind, const void *lock) {
  struct slot *slot = slot_of(lock);
  if (unlikely(request.lock && request.lock != lock)) withdraw(thread);
  take_over(slot, lock, thread->tid);
  if (!request.lock) {
    arrive(slot);
  } else if (request.open) {
    /* An ordered region also waits for a thread that has not come yet. */
    bool rivals = kind == MUTEX_ORDERED || crowded(request.entrants) || PEEK(slot->entrants) != request.entrants;
    if (rivals) wait_close_unless_brief(thread);
    else discard_wait(thread);
  }
  request.lock = NULL;
  if (kind != MUTEX_ORDERED) held_add(thread->status, lock);
}

void lock_reacquired(struct thread *thread, const void *lock) {
  if (request.lock == lock) withdraw(thread);
}

void lock_released(struct thread *thread, enum ompt_mutex kind, const void *lock, const void *construct) {
  struct slot *slot = slot_of(lock);
  if (kind != MUTEX_ORDERED) held_remove(thread->status, lock);
  bool awaited = crowded(PEEK(slot->entrants));
  uint64_t ticks = awaited ? release_begin(thread) : 0;
  bool late = !__sync_bool_compare_and_swap(&slot->holder, thread->tid, 0) && PEEK(slot->lock) == lock;
  if (late) ticks = smaller(awaited ? ticks : release_begin(thread), PEEK(slot->taken_over));
  depart(slot);
  if (awaited || late) record_release(thread, &(struct release){construct ? construct : SITE, lock, false, 1, ticks});
}
