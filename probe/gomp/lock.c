/* OpenMP's locks. The two versions lay out a nest lock differently, so each is forwarded to its like. */
#include "member.h"
#include "pthread/waiters.h"

static NOINLINE void set_slowly(void *lock, gomp_function real, const void *site) {
  struct call call = {KIND_MUTEX, site, .object = lock};
  __atomic_add_fetch(waiters_of(lock), 1, __ATOMIC_SEQ_CST);
  member_call_begin(&call);
  real((long)lock);
  counted_end(&call, 0);
}

static long set_lock(void *lock, enum gomp_function id, enum gomp_function test_id, const void *site) {
  struct runtime *runtime = runtime_of(site);
  struct thread *thread = runtime->has_ompt ? NULL : followed_thread();
  if (unlikely(!thread)) return runtime_function(runtime, id)((long)lock);
  if (unlikely(!(int)runtime_function(runtime, test_id)((long)lock)))
    set_slowly(lock, runtime_function(runtime, id), site);
  held_add(thread->status, lock);
  return 0;
}

static long test_lock(void *lock, enum gomp_function id, const void *site) {
  struct runtime *runtime = runtime_of(site);
  struct thread *thread = runtime->has_ompt ? NULL : followed_thread();
  if (unlikely(!thread)) return runtime_function(runtime, id)((long)lock);
  long result = runtime_function(runtime, id)((long)lock);
  if ((int)result) held_add(thread->status, lock);
  return result;
}

static long unset_lock(void *lock, enum gomp_function id, const void *site) {
  struct runtime *runtime = runtime_of(site);
  gomp_function real = runtime_function(runtime, id);
  struct thread *thread = runtime->has_ompt ? NULL : followed_thread();
  if (unlikely(!thread)) return real((long)lock);
  held_remove(thread->status, lock);
  /* A nest lock is listed once for each time that it was set. */
  if (holds(thread, lock)) return real((long)lock);
  uint64_t ticks = PEEK(*waiters_of(lock)) ? release_begin(thread) : 0;
  real((long)lock);
  if (unlikely(ticks || PEEK(*waiters_of(lock)))) member_release(thread, lock, site, ticks ? ticks : ticks_now());
  return 0;
}

#define LOCK_WRAPPERS(age, set, unset, test, version)                                                                  \
  static long wrap_##age##set(void *lock) { return set_lock(lock, ID_##age##set, ID_##age##test, SITE); }              \
  static long wrap_##age##unset(void *lock) { return unset_lock(lock, ID_##age##unset, SITE); }                        \
  static long wrap_##age##test(void *lock) { return test_lock(lock, ID_##age##test, SITE); }                           \
  EXPORT_VERSION(wrap_##age##set, set, "@" version);                                                                   \
  EXPORT_VERSION(wrap_##age##unset, unset, "@" version);                                                               \
  EXPORT_VERSION(wrap_##age##test, test, "@" version);

#define LOCK(set, unset, test) LOCK_WRAPPERS(, set, unset, test, "OMP_3.0")
#include "locks.def"

#ifndef HOLDUP_STATIC
#define LOCK(set, unset, test) LOCK_WRAPPERS(old_, set, unset, test, "OMP_1.0")
#include "locks.def"
#endif
