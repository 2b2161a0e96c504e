#include "python/locks.h"
#include "traced.h"
#include "waiters.h"
#include <semaphore.h>

int sem_clockwait(sem_t *, clockid_t, const struct timespec *);

static int real_wait(sem_t *semaphore, struct deadline deadline) {
  return BY_DEADLINE(deadline, sem_wait, sem_timedwait, sem_clockwait, semaphore);
}

static int wait_on(sem_t *semaphore, struct deadline deadline, const void *site) {
  if (!followed_thread() || !deadline_is_plain(deadline)) return real_wait(semaphore, deadline);
  /* glibc acts on a cancellation here even if the semaphore is free, except in the clock form. */
  if (!deadline.has_clock) pthread_testcancel();
  int saved_errno = errno, result = sem_trywait(semaphore);
  if (likely(!result) || errno != EAGAIN) return result;
  errno = saved_errno;
  struct call call = {KIND_SEMAPHORE, site, semaphore, .timed = deadline.time,
                      .shared = is_shared(semaphore, sharing_marks.semaphore)};
  bool has_alias = PEEK(python.loaded) && python_wait_begins(&call);
  counted_begin(&call);
  result = UNINTERRUPTED(&call, real_wait(semaphore, deadline));
  counted_end(&call, result ? errno : 0);
  if (has_alias) python_wait_ends(semaphore);
  return result;
}

EXPORT int sem_wait(sem_t *semaphore) { return wait_on(semaphore, NEVER, SITE); }
EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *time) { return wait_on(semaphore, AT(time), SITE); }

static int clock_wait(sem_t *semaphore, clockid_t clock, const struct timespec *time) {
  return wait_on(semaphore, ON_CLOCK(clock, time), SITE);
}
EXPORT_SINCE(clock_wait, sem_clockwait, "2.30");

EXPORT int sem_post(sem_t *semaphore) {
  struct thread *thread = followed_thread();
  if (!thread) return REAL(sem_post)(semaphore);
  const volatile void *object = unlikely(PEEK(python.loaded)) ? python_awaited_object(semaphore) : semaphore;
  return RELEASING(thread, object, is_shared(semaphore, sharing_marks.semaphore), 1, SITE, REAL(sem_post)(semaphore));
}
