/* glibc's C11 threads are its pthreads with other result codes, but call them behind any wrapper's back. */
#include "traced.h"

enum { SUCCESS, BUSY, ERROR, NO_MEMORY, TIMED_OUT };

static int c11_code(int code) {
  switch (code) {
  case 0: return SUCCESS;
  case EBUSY: return BUSY;
  case ENOMEM: return NO_MEMORY;
  case ETIMEDOUT: return TIMED_OUT;
  default: return ERROR;
  }
}

#define C11(name, parameters, call)                                                                                    \
  static int c11_##name parameters { return c11_code(call); }                                                          \
  EXPORT_SINCE(c11_##name, name, "2.28")

static int join(pthread_t handle, int *result, const void *site) {
  void *value = NULL;
  int code = traced_join(handle, &value, NEVER, site);
  if (result && !code) *result = (int)(uintptr_t)value;
  return code;
}

/* The routine returns an int, which is the low half of what thrd_join takes for a pointer. */
C11(thrd_create, (pthread_t * handle, void *(*routine)(void *), void *argument),
    traced_create(handle, NULL, routine, argument, SITE));
C11(thrd_join, (pthread_t handle, int *result), join(handle, result, SITE));
C11(thrd_detach, (pthread_t handle), pthread_detach(handle));
C11(mtx_lock, (pthread_mutex_t * mutex), traced_mutex_lock(mutex, NEVER, SITE));
C11(mtx_timedlock, (pthread_mutex_t * mutex, const struct timespec *time), traced_mutex_lock(mutex, AT(time), SITE));
C11(mtx_trylock, (pthread_mutex_t * mutex), pthread_mutex_trylock(mutex));
C11(mtx_unlock, (pthread_mutex_t * mutex), traced_mutex_unlock(mutex, SITE));
C11(cnd_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex),
    traced_condition_wait(condition, mutex, NEVER, SITE));
C11(cnd_timedwait, (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *time),
    traced_condition_wait(condition, mutex, AT(time), SITE));
C11(cnd_signal, (pthread_cond_t * condition), traced_condition_wake(condition, false, SITE));
C11(cnd_broadcast, (pthread_cond_t * condition), traced_condition_wake(condition, true, SITE));
C11(call_once, (pthread_once_t * once, void (*routine)(void)), traced_once(once, routine, SITE));

static void c11_yield(void) { traced_yield(SITE); }
EXPORT_VERSION(c11_yield, thrd_yield, "@GLIBC_2.28");
