/* Waits and releases that the program reports itself. */
#include "pthread/waiters.h"
#include "requests.h"

static void begin(struct thread *thread, enum wait_kind kind, const void *object, const void *site) {
  unframed_begin(thread, &(struct call){kind, site, object, .shared = true}, 0);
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
  case REQUEST_WAIT_END: return unframed_end(thread, object, 0);
  case REQUEST_RELEASE: return release(thread, object, 0, site);
  case REQUEST_LOCK_WAIT: return begin(thread, KIND_MUTEX, object, site);
  case REQUEST_LOCK_ACQUIRED: return unframed_end(thread, object, 0), held_add(thread->status, object);
  case REQUEST_LOCK_RELEASE: return held_remove(thread->status, object), release(thread, object, 1, site);
  case REQUEST_GIVE_UP: return unframed_end(thread, object, ETIMEDOUT);
  default: return;
  }
}
