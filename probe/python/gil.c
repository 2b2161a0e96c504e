/* The GIL is a flag with two pairs of a condition and a mutex behind it, in every version since 3.2:
 *
 * - A thread that wants it waits on `released`, for 5 ms at a time. That is recorded as one wait, which ends when the
 *   thread signals `taken`, as everyone does who takes the GIL.
 * - The holder signals `released` to give it up. If another thread had asked for that, the holder then waits on
 *   `taken` until the hand-over is done.
 *
 * The object in the trace is the first condition. The mutexes are held for a few instructions, and are not recorded. */
#include "gil.h"
#include "pthread/waiters.h"
#include "state.h"

struct gil {
  pthread_cond_t released;
  pthread_mutex_t mutex;
  pthread_cond_t taken;
  pthread_mutex_t taken_mutex;
};

static const struct gil *gil_of(const pthread_cond_t *condition, bool is_taken) {
  return (const void *)((const char *)condition - (is_taken ? offsetof(struct gil, taken) : 0));
}

void gil_before_wait(struct thread *thread, const pthread_cond_t *condition, bool timed, const void *site) {
  const struct python_thread *own = thread->area_states[AREA_PYTHON];
  /* A hand-over is a wait that begins with the thread's own release, so all of it counts as waking the waiters. */
  uint64_t since = !timed && own ? own->gil_released : 0;
  held_remove(thread->status, condition + 1);
  unframed_begin(thread, &(struct call){KIND_GIL, site, gil_of(condition, !timed), .shared = false}, since);
}

void gil_after_wait(struct thread *thread, const pthread_cond_t *condition, bool timed) {
  if (!thread || thread != followed_thread()) return;
  if (timed) held_add(thread->status, condition + 1);
  else unframed_end(thread, gil_of(condition, true), 0);
}

/* Only a thread that takes the GIL holds the mutex that lies before the condition which it signals. */
static bool is_taking(const struct status *status, const pthread_cond_t *condition) {
  return status->held_count >= 2 && status->held[status->held_count - 2] == (uintptr_t)&gil_of(condition, true)->mutex;
}

int gil_signal(struct thread *thread, pthread_cond_t *condition, int (*signal)(pthread_cond_t *), const void *site) {
  struct status *status = thread->status;
  struct python_thread *own = thread->area_states[AREA_PYTHON];
  if (own) own->gil_released = 0;
  bool taking = is_taking(status, condition);
  const struct gil *gil = gil_of(condition, taking);
  if (taking) status->held_count -= 2;
  else held_remove(status, gil);
  /* A waiter also signals `released`, if a free-threaded interpreter has turned the GIL off meanwhile. */
  unframed_end(thread, gil, 0);
  if (taking) held_add(status, gil);
  /* Waiters count themselves under the mutex, so none can come in between. */
  if (taking || likely(!PEEK(*waiters_of(gil)))) return signal(condition);
  struct release release = {site, gil, false, 1, release_begin(thread)};
  int result = signal(condition);
  record_release(thread, &release);
  if (own) own->gil_released = release.ticks;
  return result;
}
