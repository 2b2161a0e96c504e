/* One yield is a courtesy; several in a row are a wait. The loop stays open until the thread's next
 * event or sample shows that it has moved on, and then ends with its last yield. See also between_polls.h. */
#include "core/polling.h"
#include "traced.h"

enum { LOOP_GAP_MICROS = 4 };

static NOINLINE void open_loop(struct thread *thread, const void *site) {
  call_open(thread, &(struct call){.kind = KIND_YIELD, .site = site}, thread->yield_begin);
}

static NOINLINE int yield_between_tests(const void *site) {
  struct call call = {.kind = KIND_YIELD, .site = site};
  call_begin(&call);
  int result = REAL(sched_yield)();
  call_discard(&call);
  return result;
}

int traced_yield(const void *site) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread)) return REAL(sched_yield)();
  if (unlikely(poll_is_open(thread))) return yield_between_tests(site);
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  bool inside_call = false;
  uint64_t gap = now - thread->yield_end;
  if (thread->yield_end && !thread->call.open) note_poll_length(thread, thread->yield_end - thread->yield_begin);
  if (worked_before_poll(thread, site, gap) || gap > microseconds(LOOP_GAP_MICROS)) {
    inside_call = call_settle(thread, thread->busy, now);
    thread->yield_begin = now;
  } else if (!thread->call.open) {
    open_loop(thread, site);
  }
  if (!inside_call) thread->yield_end = UINT64_MAX;
  thread_leave(thread);
  int result = REAL(sched_yield)();
  /* A sample or a signal handler may have closed the loop meanwhile. */
  if (thread->yield_end) thread->yield_end = ticks_now();
  return result;
}

EXPORT int sched_yield(void) { return traced_yield(SITE); }

/* Newer headers turn this name into sched_yield. */
static int old_yield(void) { return traced_yield(SITE); }
EXPORT_VERSION(old_yield, pthread_yield, "@" GLIBC_FIRST);
