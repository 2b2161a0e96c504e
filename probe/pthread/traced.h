/* The traced forms of the pthread calls that C11 threads are also built on. */
#pragma once
#include "core/call.h"
#include "core/real.h"
#include <pthread.h>

/* When a wait gives up. No time means never; no clock means the object's own. */
struct deadline {
  const struct timespec *time;
  clockid_t clock;
  bool has_clock;
};
#define NEVER ((struct deadline){0})
#define AT(time) ((struct deadline){time, 0, false})
#define ON_CLOCK(clock, time) ((struct deadline){time, clock, true})

/* The real call may refuse a bad deadline even if the object is free, so such a call must not try first. */
static inline bool deadline_is_plain(struct deadline deadline) {
  if (deadline.has_clock && deadline.clock != CLOCK_REALTIME && deadline.clock != CLOCK_MONOTONIC) return false;
  return !deadline.time || (unsigned long)deadline.time->tv_nsec < 1000000000;
}

/* Calls one of a function's plain, timed and clock forms, whose first arguments are the same. */
#define BY_DEADLINE(deadline, plain, timed, clocked, ...)                                                              \
  ((deadline).has_clock ? REAL(clocked)(__VA_ARGS__, (deadline).clock, (deadline).time)                                \
   : (deadline).time    ? REAL(timed)(__VA_ARGS__, (deadline).time)                                                    \
                        : REAL(plain)(__VA_ARGS__))

int traced_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument,
                  const void *site);
int traced_join(pthread_t handle, void **result, struct deadline deadline, const void *site);
int traced_mutex_lock(pthread_mutex_t *mutex, struct deadline deadline, const void *site);
int traced_mutex_unlock(pthread_mutex_t *mutex, const void *site);
int traced_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, struct deadline deadline,
                          const void *site);
int traced_condition_wake(pthread_cond_t *condition, bool all, const void *site);
int traced_once(pthread_once_t *once, void (*routine)(void), const void *site);
int traced_yield(const void *site);

/* Records the release of a mutex that a condition wait is about to let go. */
void mutex_before_condition_wait(struct thread *thread, pthread_mutex_t *mutex, const void *site);
