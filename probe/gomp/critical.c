/* Critical sections, and atomics that the processor cannot do. They have no way to try, so the probe counts
 * the threads that are inside or on their way in: the first has nothing to wait for. */
#include "member.h"
#include "pthread/waiters.h"

/* Stand for the locks that libgomp keeps to itself. Reports show their names. */
static char omp_critical, omp_atomic;

/* An end is often a tail call, which would not show whose lock it is. */
static THREAD_LOCAL struct runtime *held_in[OWN_LOCK_COUNT];

static NOINLINE void enter_slowly(const void *lock, gomp_function real, enum wait_kind kind, const void *site) {
  struct call call = {kind, site, .object = lock};
  member_call_begin(&call);
  real((long)lock);
  call_end(&call, 0);
}

static ALWAYS_INLINE void enter(const void *lock, gomp_function real, enum wait_kind kind, const void *site) {
  if (likely(!__atomic_fetch_add(waiters_of(lock), 1, __ATOMIC_RELAXED))) real((long)lock);
  else enter_slowly(lock, real, kind, site);
  struct thread *thread = followed_thread();
  if (likely(thread)) held_add(thread->status, lock);
}

static long leave(const void *lock, gomp_function real, const void *site) {
  struct thread *thread = followed_thread();
  bool awaited = __atomic_sub_fetch(waiters_of(lock), 1, __ATOMIC_RELAXED);
  if (likely(thread)) held_remove(thread->status, lock);
  if (likely(!awaited || !thread)) return real((long)lock);
  uint64_t ticks = release_begin(thread);
  real((long)lock);
  member_release(thread, lock, site, ticks);
  return 0;
}

/* A name's lock is a variable of the calling module. */
static long wrap_GOMP_critical_name_start(void **lock) {
  struct runtime *runtime = runtime_of(lock);
  gomp_function real = runtime_function(runtime, ID_GOMP_critical_name_start);
  if (runtime->has_ompt) return real((long)lock);
  enter(lock, real, KIND_CRITICAL, SITE);
  return 0;
}
EXPORT_GOMP(GOMP_critical_name_start, "GOMP_1.0");

static long wrap_GOMP_critical_name_end(void **lock) {
  struct runtime *runtime = runtime_of(lock);
  gomp_function real = runtime_function(runtime, ID_GOMP_critical_name_end);
  return runtime->has_ompt ? real((long)lock) : leave(lock, real, SITE);
}
EXPORT_GOMP(GOMP_critical_name_end, "GOMP_1.0");

static ALWAYS_INLINE long enter_own(enum own_lock own, const void *lock, enum gomp_function id, enum wait_kind kind,
                                    const void *site) {
  struct runtime *runtime = runtime_of(site);
  gomp_function real = runtime_function(runtime, id);
  bool only_runtime = runtime == PEEK(initial_runtime);
  if (runtime->has_ompt && only_runtime) return real(0);
  if (runtime->has_ompt) real(0);
  else enter(lock, real, kind, site);
  if (likely(only_runtime)) return 0;
  runtime->held_before[own] = held_in[own];
  held_in[own] = runtime;
  return 0;
}

static ALWAYS_INLINE long leave_own(enum own_lock own, const void *lock, enum gomp_function id, const void *site) {
  struct runtime *runtime = runtime_of(site);
  if (unlikely(held_in[own])) {
    runtime = held_in[own];
    held_in[own] = runtime->held_before[own];
  }
  gomp_function real = runtime_function(runtime, id);
  return runtime->has_ompt ? real(0) : leave(lock, real, site);
}

#define OWN_LOCK_WRAPPERS(start, end, own, lock, kind)                                                                 \
  static long wrap_##start(void) { return enter_own(own, &(lock), ID_##start, kind, SITE); }                           \
  static long wrap_##end(void) { return leave_own(own, &(lock), ID_##end, SITE); }                                     \
  EXPORT_GOMP(start, "GOMP_1.0");                                                                                      \
  EXPORT_GOMP(end, "GOMP_1.0")

OWN_LOCK_WRAPPERS(GOMP_critical_start, GOMP_critical_end, OWN_CRITICAL, omp_critical, KIND_CRITICAL);
OWN_LOCK_WRAPPERS(GOMP_atomic_start, GOMP_atomic_end, OWN_ATOMIC, omp_atomic, KIND_ATOMIC);
