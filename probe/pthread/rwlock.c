#include "traced.h"
#include "waiters.h"

int pthread_rwlock_clockrdlock(pthread_rwlock_t *, clockid_t, const struct timespec *);
int pthread_rwlock_clockwrlock(pthread_rwlock_t *, clockid_t, const struct timespec *);

/* The writer's tid has changed its name between versions of glibc, but not its place. */
enum { WRITER_WORD = 6 };

enum access { READ, WRITE };

static int real_lock(pthread_rwlock_t *lock, enum access access, struct deadline deadline) {
  if (access == WRITE)
    return BY_DEADLINE(deadline, pthread_rwlock_wrlock, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, lock);
  return BY_DEADLINE(deadline, pthread_rwlock_rdlock, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, lock);
}

static ALWAYS_INLINE int try_lock(struct thread *thread, pthread_rwlock_t *lock, enum access access) {
  int result = access == WRITE ? REAL(pthread_rwlock_trywrlock)(lock) : REAL(pthread_rwlock_tryrdlock)(lock);
  if (likely(thread && !result)) held_add(thread->status, lock);
  return result;
}

static NOINLINE int lock_slowly(struct thread *thread, pthread_rwlock_t *lock, enum access access,
                                struct deadline deadline, const void *site) {
  struct call call = {KIND_RWLOCK, site, lock, .timed = deadline.time, .shared = is_shared(lock, sharing_marks.rwlock)};
  counted_begin(&call);
  int result = real_lock(lock, access, deadline);
  counted_end(&call, result);
  if (!result) held_add(thread->status, lock);
  return result;
}

static ALWAYS_INLINE int take(pthread_rwlock_t *lock, enum access access, struct deadline deadline, const void *site) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread || !deadline_is_plain(deadline))) return real_lock(lock, access, deadline);
  int result = try_lock(thread, lock, access);
  return likely(result != EBUSY) ? result : lock_slowly(thread, lock, access, deadline, site);
}

#define RWLOCK_WRAPPERS(mode, access)                                                                                  \
  EXPORT int pthread_rwlock_##mode##lock(pthread_rwlock_t *lock) { return take(lock, access, NEVER, SITE); }           \
  EXPORT int pthread_rwlock_try##mode##lock(pthread_rwlock_t *lock) {                                                  \
    return try_lock(followed_thread(), lock, access);                                                                  \
  }                                                                                                                    \
  EXPORT int pthread_rwlock_timed##mode##lock(pthread_rwlock_t *lock, const struct timespec *time) {                   \
    return take(lock, access, AT(time), SITE);                                                                         \
  }                                                                                                                    \
  static int clock_##mode##lock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *time) {                \
    return take(lock, access, ON_CLOCK(clock, time), SITE);                                                            \
  }                                                                                                                    \
  EXPORT_SINCE(clock_##mode##lock, pthread_rwlock_clock##mode##lock, "2.30")

RWLOCK_WRAPPERS(rd, READ);
RWLOCK_WRAPPERS(wr, WRITE);

EXPORT int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread)) return REAL(pthread_rwlock_unlock)(lock);
  held_remove(thread->status, lock);
  bool reader = PEEK(((const pid_t *)lock)[WRITER_WORD]) != thread->tid;
  return RELEASING(thread, lock, is_shared(lock, sharing_marks.rwlock), reader, SITE,
                   REAL(pthread_rwlock_unlock)(lock));
}
