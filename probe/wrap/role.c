/* A library's own locks and signals, as waits and releases.
 *
 * Such a lock cannot be tried first, so the probe counts the threads that hold or want it, by address. The first
 * records nothing. A count that is too high, after an exception or an unlock by another thread, only costs time: a call
 * is kept as a wait only if the object was released during it, or it failed, or it was long. */
#include "core/system.h"
#include "invocation.h"
#include "pthread/waiters.h"

enum { LONG_WAIT_MICROS = 100 };

static struct tally { uint32_t entrants, releases; } tallies[WAITER_SLOTS];

static struct tally *tally_of(const volatile void *object) { return &tallies[waiters_of(object) - waiter_counts]; }

static bool holds(const struct status *status, const volatile void *lock) {
  for (uint32_t i = status->held_count; i--;)
    if (status->held[i] == (uintptr_t)lock) return true;
  return false;
}

static const void *site_of(const struct invocation *invocation) { return ((void **)base_of(invocation))[-1]; }

static void begin_wait(struct invocation *invocation, const struct wrap_rule *rule) {
  invocation->waits = true;
  invocation->releases = PEEK(tally_of(invocation->object)->releases);
  invocation->ticks = ticks_now();
  invocation->call = (struct call){rule->role == WRAP_LOCK ? KIND_MUTEX : KIND_CUSTOM, site_of(invocation),
                                   invocation->object, .timed = rule->timed, .shared = rule->shared};
  counted_begin(&invocation->call);
}

static void end_wait(struct invocation *invocation, const struct wrap_rule *rule, bool succeeded) {
  __atomic_sub_fetch(waiters_of(invocation->object), 1, __ATOMIC_RELAXED);
  if (!succeeded) call_end(&invocation->call, rule->timed ? ETIMEDOUT : EAGAIN);
  else if (rule->shared || PEEK(tally_of(invocation->object)->releases) != invocation->releases ||
           ticks_now() - invocation->ticks > microseconds(LONG_WAIT_MICROS))
    call_end(&invocation->call, 0);
  else call_discard(&invocation->call);
}

static void begin_release(struct thread *thread, struct invocation *invocation, const struct wrap_rule *rule) {
  invocation->held = holds(thread->status, invocation->object);
  held_remove(thread->status, invocation->object);
  invocation->ticks = rule->shared || PEEK(*waiters_of(invocation->object)) ? release_begin(thread) : 0;
  if (invocation->ticks) __atomic_add_fetch(&tally_of(invocation->object)->releases, 1, __ATOMIC_SEQ_CST);
}

static void end_release(struct thread *thread, const struct invocation *invocation, const struct wrap_rule *rule) {
  const volatile void *object = invocation->object;
  if (invocation->held) __atomic_sub_fetch(&tally_of(object)->entrants, 1, __ATOMIC_SEQ_CST);
  if (likely(!invocation->ticks && !PEEK(*waiters_of(object)))) return;
  if (!invocation->ticks) __atomic_add_fetch(&tally_of(object)->releases, 1, __ATOMIC_SEQ_CST);
  record_release(thread, &(struct release){site_of(invocation), object, rule->shared, rule->wakes,
                                           invocation->ticks ? invocation->ticks : ticks_now()});
}

void role_begin(struct thread *thread, struct invocation *invocation, const struct wrap_rule *rule) {
  uint64_t address = 0;
  bool known = expression_value(thread, invocation, rule->object, &address);
  /* To the trace 0 is no object, but a lock may go by a number. */
  invocation->object = !known ? NULL : (void *)(address ? address : UINTPTR_MAX >> 1);
  invocation->waits = false;
  if (!known) return;
  if (rule->role == WRAP_RELEASE) return begin_release(thread, invocation, rule);
  bool first =
      rule->role != WRAP_WAIT && !__atomic_fetch_add(&tally_of(invocation->object)->entrants, 1, __ATOMIC_SEQ_CST);
  if (rule->role != WRAP_TRY && (!first || rule->shared)) begin_wait(invocation, rule);
}

void role_end(struct thread *thread, struct invocation *invocation, const struct wrap_rule *rule) {
  if (!invocation->object) return;
  if (rule->role == WRAP_RELEASE) return end_release(thread, invocation, rule);
  uint64_t succeeded = true;
  if (thread && rule->success) expression_value(thread, invocation, rule->success, &succeeded);
  if (invocation->waits) end_wait(invocation, rule, succeeded);
  if (rule->role == WRAP_WAIT) return;
  if (thread && succeeded) held_add(thread->status, invocation->object);
  else __atomic_sub_fetch(&tally_of(invocation->object)->entrants, 1, __ATOMIC_SEQ_CST);
}
