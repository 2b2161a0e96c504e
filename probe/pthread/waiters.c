#include "waiters.h"
#include "core/frames.h"
#include <pthread.h>
#include <semaphore.h>

uint32_t waiter_counts[WAITER_SLOTS];

/* With no frame to check, the call's canary holds the object. */
void unframed_begin(struct thread *thread, const struct call *call, uint64_t since) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (!call_settle(thread, thread->busy, now)) {
    __atomic_add_fetch(waiters_of(call->object), 1, __ATOMIC_SEQ_CST);
    frames_settle(thread, now, thread->busy);
    call_open(thread, call, now);
    if (since) thread->status->ticks = since;
    thread->call.frame = UNFRAMED;
    thread->call.canary = (uintptr_t)call->object;
  }
  thread_leave(thread);
}

void unframed_end(struct thread *thread, const volatile void *object, int code) {
  if (likely(!thread->call.open) || thread->call.frame != UNFRAMED || thread->call.canary != (uintptr_t)object) return;
  THREAD_ENTER(thread);
  __atomic_sub_fetch(waiters_of(object), 1, __ATOMIC_RELAXED);
  call_close(thread, ticks_now(), code, 0);
  thread_leave(thread);
}

/* Until the marks are learnt, everything counts as shared, which is safe. */
struct sharing_marks sharing_marks;

static struct sharing_mark first_difference(const void *private, const void *shared, size_t size) {
  const uint8_t *a = private, *b = shared;
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i]) return (struct sharing_mark){i, a[i] ^ b[i], (a[i] ^ b[i]) & b[i]};
  return (struct sharing_mark){0};
}

/* The layouts differ between versions of glibc, so compare a private object with a shared one. */
__attribute__((constructor)) static void learn_sharing_marks(void) {
  static pthread_cond_t conditions[2];
  static pthread_rwlock_t rwlocks[2];
  static pthread_barrier_t barriers[2];
  static sem_t semaphores[2];
  pthread_condattr_t condition;
  pthread_rwlockattr_t rwlock;
  pthread_barrierattr_t barrier;
  pthread_condattr_init(&condition);
  pthread_rwlockattr_init(&rwlock);
  pthread_barrierattr_init(&barrier);
  for (int shared = PTHREAD_PROCESS_PRIVATE; shared <= PTHREAD_PROCESS_SHARED; shared++) {
    pthread_condattr_setpshared(&condition, shared);
    pthread_cond_init(&conditions[shared], &condition);
    pthread_rwlockattr_setpshared(&rwlock, shared);
    pthread_rwlock_init(&rwlocks[shared], &rwlock);
    pthread_barrierattr_setpshared(&barrier, shared);
    pthread_barrier_init(&barriers[shared], &barrier, 1);
    sem_init(&semaphores[shared], shared, 0);
  }
  sharing_marks.condition = first_difference(conditions, conditions + 1, sizeof *conditions);
  sharing_marks.rwlock = first_difference(rwlocks, rwlocks + 1, sizeof *rwlocks);
  sharing_marks.barrier = first_difference(barriers, barriers + 1, sizeof *barriers);
  sharing_marks.semaphore = first_difference(semaphores, semaphores + 1, sizeof *semaphores);
}
