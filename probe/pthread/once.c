/* There is no way to try a once. So the call counts as a wait unless the routine runs in this thread. */
#include "traced.h"
#include "waiters.h"

enum { DONE = 2 };

struct attempt {
  struct call call;
  void (*routine)(void);
  bool ran;
};

static THREAD_LOCAL struct attempt *current;

static void run_routine(void) {
  struct attempt *attempt = current;
  const volatile void *once = attempt->call.object;
  attempt->ran = true;
  call_discard(&attempt->call);
  __atomic_sub_fetch(waiters_of(once), 1, __ATOMIC_RELAXED);
  struct thread *thread = followed_thread();
  if (thread) {
    held_remove(thread->status, once); /* An earlier attempt may have thrown. */
    held_add(thread->status, once);
  }
  attempt->routine();
  if (!(thread = followed_thread())) return;
  held_remove(thread->status, once);
  if (PEEK(*waiters_of(once)))
    record_release(thread, &(struct release){attempt->call.site, once, false, 0, ticks_now()});
}

static NOINLINE int run_or_wait(pthread_once_t *once, void (*routine)(void), const void *site) {
  struct attempt attempt = {.call = {.kind = KIND_ONCE, .site = site, .object = once}, .routine = routine},
                 *outer = current;
  current = &attempt;
  counted_begin(&attempt.call);
  int result = REAL(pthread_once)(once, run_routine);
  current = outer;
  if (!attempt.ran) counted_end(&attempt.call, result);
  return result;
}

int traced_once(pthread_once_t *once, void (*routine)(void), const void *site) {
  if (likely(PEEK(*once) & DONE) || !followed_thread()) return REAL(pthread_once)(once, routine);
  return run_or_wait(once, routine, site);
}

EXPORT int pthread_once(pthread_once_t *once, void (*routine)(void)) { return traced_once(once, routine, SITE); }
