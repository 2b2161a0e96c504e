#include "traced.h"
#include "waiters.h"

/* Every arrival is recorded: the last one is the cause, and each marks where the threads met. */
EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier) {
  struct call call = {KIND_BARRIER, SITE, barrier, .shared = is_shared(barrier, sharing_marks.barrier)};
  call_begin(&call);
  int result = REAL(pthread_barrier_wait)(barrier);
  call_end(&call, result == PTHREAD_BARRIER_SERIAL_THREAD ? 0 : result);
  return result;
}
