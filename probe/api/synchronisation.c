/* Waits and releases that the program reports itself. Its wait has no frame in the probe, so the call's canary holds
 * the object instead, and only a request for that object ends it. */
#include "core/frames.h"
#include "pthread/waiters.h"
#include "requests.h"

static void begin(struct thread *thread, enum wait_kind kind, const void *object, const void *site) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if (!call_settle(thread, thread->busy, now)) {
    __atomic_add_fetch(waiters_of(object), 1, __ATOMIC_SEQ_CST);
    frames_settle(thread, now, thread->busy);
    call_open(thread, &(struct call){kind, site, object, .shared = true}, now);
    thread->call.frame = UNFRAMED;
    thread->call.canary = (uintptr_t)object;
  }
  thread_leave(thread);
}

static void end(struct thread *thread, const void *object, int code) {
  if (likely(!thread->call.open) || thread->call.frame != UNFRAMED || thread->call.canary != (uintptr_t)object) return;
  THREAD_ENTER(thread);
  __atomic_sub_fetch(waiters_of(object), 1, __ATOMIC_RELAXED);
  call_write_end(thread, ticks_now(), code, 0);
  thread->voluntary_switches = -1;
  thread_leave(thread);
}

static void release(struct thread *thread, const void *object, uint32_t wakes, const void *site) {
  if (unlikely(PEEK(*waiters_of(object))))
    record_release(thread, &(struct release){site, object, false, wakes, release_begin(thread)});
}

void serve_synchronisation(enum request request, const void *object, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || !object) return;
  switch (request) {
  case REQUEST_WAIT_BEGIN: return begin(thread, KIND_CUSTOM, object, site);
  case REQUEST_WAIT_END: return end(thread, object, 0);
  case REQUEST_RELEASE: return release(thread, object, 0, site);
  case REQUEST_LOCK_WAIT: return begin(thread, KIND_MUTEX, object, site);
  case REQUEST_LOCK_ACQUIRED: return end(thread, object, 0), held_add(thread->status, object);
  case REQUEST_LOCK_RELEASE: return held_remove(thread->status, object), release(thread, object, 1, site);
  case REQUEST_GIVE_UP: return end(thread, object, ETIMEDOUT);
  default: return;
  }
}
