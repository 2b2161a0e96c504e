#include "python/gil.h"
#include "traced.h"
#include "waiters.h"

int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);

#define OLD GLIBC_FIRST
#ifdef HAS_EARLY_GLIBC
#define NEW "GLIBC_2.3.2"
#else
#define NEW GLIBC_FIRST
#endif

/* The two versions of these functions lay a condition out differently, so each goes to its own. */
static int real_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, struct deadline deadline, bool old) {
  if (deadline.has_clock) return REAL(pthread_cond_clockwait)(condition, mutex, deadline.clock, deadline.time);
  if (!deadline.time)
    return (old ? REAL_VERSION(pthread_cond_wait, OLD) : REAL_VERSION(pthread_cond_wait, NEW))(condition, mutex);
  return (old ? REAL_VERSION(pthread_cond_timedwait, OLD) : REAL_VERSION(pthread_cond_timedwait, NEW))(condition, mutex,
                                                                                                       deadline.time);
}

static int real_wake(pthread_cond_t *condition, bool all, bool old) {
  if (all)
    return (old ? REAL_VERSION(pthread_cond_broadcast, OLD) : REAL_VERSION(pthread_cond_broadcast, NEW))(condition);
  return (old ? REAL_VERSION(pthread_cond_signal, OLD) : REAL_VERSION(pthread_cond_signal, NEW))(condition);
}

/* A wait that has timed out still needs its mutex, which may take far longer. The condition does not tell
 * which clock it goes by, but the two are decades apart. */
static void note_overrun(struct call *call, const struct timespec *deadline) {
  const int64_t billion = 1000000000, noticeable = 200000;
  struct timespec now = {0};
  KERNEL(clock_gettime, deadline->tv_sec > billion ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now);
  if (deadline->tv_sec < 0 || deadline->tv_sec > now.tv_sec) return;
  int64_t overrun = (now.tv_sec - deadline->tv_sec) * billion + now.tv_nsec - deadline->tv_nsec;
  if (overrun > noticeable) call_expired(call, overrun);
}

static int wait_on(pthread_cond_t *condition, pthread_mutex_t *mutex, struct deadline deadline, bool old,
                   const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || !deadline_is_plain(deadline)) return real_wait(condition, mutex, deadline, old);
  if (is_part_of_gil(condition)) {
    gil_before_wait(thread, condition, deadline.time, site);
    int result = real_wait(condition, mutex, deadline, old);
    gil_after_wait(thread, condition, deadline.time);
    return result;
  }
  struct call call = {KIND_CONDITION,
                      site,
                      condition,
                      mutex,
                      .timed = deadline.time,
                      .shared = !old && is_shared(condition, sharing_marks.condition)};
  mutex_before_condition_wait(thread, mutex, site);
  counted_begin(&call);
  int result = real_wait(condition, mutex, deadline, old);
  if (result == ETIMEDOUT && deadline.time) note_overrun(&call, deadline.time);
  counted_end(&call, result);
  if (result != EPERM && result != ENOTRECOVERABLE && thread == followed_thread()) held_add(thread->status, mutex);
  return result;
}

static int wake(pthread_cond_t *condition, bool all, bool old, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread) return real_wake(condition, all, old);
  if (is_part_of_gil(condition) && !all && !old)
    return gil_signal(thread, condition, REAL_VERSION(pthread_cond_signal, NEW), site);
  return RELEASING(thread, condition, !old && is_shared(condition, sharing_marks.condition), !all, site,
                   real_wake(condition, all, old));
}

int traced_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, struct deadline deadline,
                          const void *site) {
  return wait_on(condition, mutex, deadline, false, site);
}

int traced_condition_wake(pthread_cond_t *condition, bool all, const void *site) {
  return wake(condition, all, false, site);
}

#define CONDITION_WRAPPERS(age, old, version)                                                                          \
  static int age##_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {                                           \
    return wait_on(condition, mutex, NEVER, old, SITE);                                                                \
  }                                                                                                                    \
  static int age##_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {         \
    return wait_on(condition, mutex, AT(time), old, SITE);                                                             \
  }                                                                                                                    \
  static int age##_signal(pthread_cond_t *condition) { return wake(condition, false, old, SITE); }                     \
  static int age##_broadcast(pthread_cond_t *condition) { return wake(condition, true, old, SITE); }                   \
  EXPORT_VERSION(age##_wait, pthread_cond_wait, version);                                                              \
  EXPORT_VERSION(age##_timedwait, pthread_cond_timedwait, version);                                                    \
  EXPORT_VERSION(age##_signal, pthread_cond_signal, version);                                                          \
  EXPORT_VERSION(age##_broadcast, pthread_cond_broadcast, version)

#ifdef HAS_EARLY_GLIBC
CONDITION_WRAPPERS(older, true, "@" OLD);
#endif
CONDITION_WRAPPERS(newer, false, "@@" NEW);

static int clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
  return wait_on(condition, mutex, ON_CLOCK(clock, time), false, SITE);
}
EXPORT_SINCE(clock_wait, pthread_cond_clockwait, "2.30");
