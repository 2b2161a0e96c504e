#include "traced.h"
#include "waiters.h"

static ALWAYS_INLINE int try_lock(struct thread *thread, pthread_spinlock_t *lock) {
  int result = REAL(pthread_spin_trylock)(lock);
  if (likely(thread && !result)) held_add(thread->status, lock);
  return result;
}

static NOINLINE int lock_slowly(struct thread *thread, pthread_spinlock_t *lock, const void *site) {
  /* The lock does not say whether it is shared, so its memory is asked. */
  struct call call = {KIND_SPINLOCK, site, lock, .shared = true};
  counted_begin(&call);
  int result = REAL(pthread_spin_lock)(lock);
  counted_end(&call, result);
  if (!result) held_add(thread->status, lock);
  return result;
}

EXPORT int pthread_spin_lock(pthread_spinlock_t *lock) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread)) return REAL(pthread_spin_lock)(lock);
  int result = try_lock(thread, lock);
  return likely(result != EBUSY) ? result : lock_slowly(thread, lock, SITE);
}

EXPORT int pthread_spin_trylock(pthread_spinlock_t *lock) { return try_lock(followed_thread(), lock); }

EXPORT int pthread_spin_unlock(pthread_spinlock_t *lock) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread)) return REAL(pthread_spin_unlock)(lock);
  held_remove(thread->status, lock);
  return RELEASING(thread, lock, false, 1, SITE, REAL(pthread_spin_unlock)(lock));
}
