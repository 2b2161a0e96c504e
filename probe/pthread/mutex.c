/* Mutexes need no table of waiters. glibc's lock word says whether a thread sleeps on it, and the
 * owner's tid lies beside it; both have kept their places since the static initialisers fixed them. */
#include "core/held.h"
#include "plain_mutex.h"
#include "python/gil.h"
#include "traced.h"
#include <linux/futex.h>

int pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, const struct timespec *);

enum { ROBUST = 16, INHERITS_PRIORITY = 32, HAS_CEILING = 64, SHARED = 128, CEILING_WORD_MASK = 0x7ffff };

static int kind_of(const pthread_mutex_t *mutex) { return PEEK(mutex->__data.__kind); }

/* Trying these differs from locking them: it can change their state, or the thread's priority. */
static bool may_try(const pthread_mutex_t *mutex) {
  return !(kind_of(mutex) & (ROBUST | INHERITS_PRIORITY | HAS_CEILING));
}

static unsigned lock_word(const pthread_mutex_t *mutex) {
  unsigned word = PEEK(mutex->__data.__lock);
  return kind_of(mutex) & HAS_CEILING ? word & CEILING_WORD_MASK : word;
}

/* Whether unlocking it now would wake a sleeper. */
static bool wakes_sleeper(const pthread_mutex_t *mutex) {
  bool sleeper =
      kind_of(mutex) & (ROBUST | INHERITS_PRIORITY) ? lock_word(mutex) & FUTEX_WAITERS : lock_word(mutex) > 1;
  return sleeper && PEEK(mutex->__data.__count) <= 1;
}

static int real_lock(pthread_mutex_t *mutex, struct deadline deadline) {
  return BY_DEADLINE(deadline, pthread_mutex_lock, pthread_mutex_timedlock, pthread_mutex_clocklock, mutex);
}

static int note_held(struct thread *thread, pthread_mutex_t *mutex, int result) {
  if (likely(!result || result == EOWNERDEAD)) held_add(thread->status, mutex);
  return result;
}

static NOINLINE int lock_slowly(struct thread *thread, pthread_mutex_t *mutex, struct deadline deadline,
                                const void *site) {
  pid_t owner = PEEK(mutex->__data.__owner);
  if ((!may_try(mutex) && (!lock_word(mutex) || owner == thread->tid)) || is_part_of_gil(mutex))
    return note_held(thread, mutex, real_lock(mutex, deadline));
  struct call call = {
      KIND_MUTEX, site, mutex, .holder = owner, .timed = deadline.time, .shared = kind_of(mutex) & SHARED};
  call_begin(&call);
  int result = real_lock(mutex, deadline);
  call_end(&call, result);
  return note_held(thread, mutex, result);
}

NOINLINE int traced_mutex_lock(pthread_mutex_t *mutex, struct deadline deadline, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || !deadline_is_plain(deadline)) return real_lock(mutex, deadline);
  int result = may_try(mutex) ? REAL(pthread_mutex_trylock)(mutex) : EBUSY;
  return result == EBUSY ? lock_slowly(thread, mutex, deadline, site) : note_held(thread, mutex, result);
}

NOINLINE int traced_mutex_unlock(pthread_mutex_t *mutex, const void *site) {
  struct thread *thread = followed_thread();
  if (thread) held_remove(thread->status, mutex);
  if (!thread || !wakes_sleeper(mutex) || is_paused(thread) || is_part_of_gil(mutex))
    return REAL(pthread_mutex_unlock)(mutex);
  struct release release = {site, mutex, kind_of(mutex) & SHARED, 1, release_begin(thread)};
  int result = REAL(pthread_mutex_unlock)(mutex);
  if (result) release_discard(thread);
  else record_release(thread, &release);
  return result;
}

void mutex_before_condition_wait(struct thread *thread, pthread_mutex_t *mutex, const void *site) {
  held_remove(thread->status, mutex);
  if (wakes_sleeper(mutex))
    record_release(thread, &(struct release){site, mutex, kind_of(mutex) & SHARED, 1, ticks_now()});
}

/* These two are the hottest code in the probe. They take only the commonest case, in a straight line. */
EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex) {
  struct thread *thread = self;
  if (unlikely(!is_ready(thread) || !is_plain(mutex))) return traced_mutex_lock(mutex, NEVER, SITE);
  if (unlikely(!plain_lock(mutex, thread->tid))) return lock_slowly(thread, mutex, NEVER, SITE);
  held_add(thread->status, mutex);
  return 0;
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  struct thread *thread = self;
  if (unlikely(!is_ready(thread) || !is_plain(mutex) || !plain_unlock(mutex))) return traced_mutex_unlock(mutex, SITE);
  held_remove(thread->status, mutex);
  return 0;
}

EXPORT int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  struct thread *thread = followed_thread();
  int result = REAL(pthread_mutex_trylock)(mutex);
  return thread ? note_held(thread, mutex, result) : result;
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *time) {
  return traced_mutex_lock(mutex, AT(time), SITE);
}

static int clock_lock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
  return traced_mutex_lock(mutex, ON_CLOCK(clock, time), SITE);
}
EXPORT_SINCE(clock_lock, pthread_mutex_clocklock, "2.30");
