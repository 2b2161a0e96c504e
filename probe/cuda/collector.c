#include "collector.h"
#include "buffers.h"
#include "calls.h"
#include "core/clock.h"
#include "core/real.h"
#include "library.h"
#include "pthread/own.h"
#include "records.h"
#include "session.h"
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#ifndef HOLDUP_STATIC

enum {
  SECOND = 1000000000,
  TURN_NANOS = SECOND / 10, /* the length of a window too */
  TURNS_A_FLUSH = 2,
  PATIENCE_SECONDS = 5,
  /* At 1.3 us each, timing this many launches a second takes a fortieth of a thread. */
  LAUNCH_BUDGET = 20000,
  MOST_TURNS_A_WINDOW = 8,
};

/* These two are futexes. */
static uint32_t must_stop, has_stopped;
static const char *reason_to_stop;
static pid_t collector_tid;
static bool out_of_patience; /* whoever asked it to stop has gone on without waiting */

static void raise_flag(uint32_t *flag) {
  __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
  KERNEL(futex, flag, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

/* Returns whether the flag was raised in time. */
static bool await_flag(const uint32_t *flag, uint64_t nanos) {
  uint64_t until = monotonic_nanos() + nanos;
  struct timespec deadline = {(time_t)(until / SECOND), (long)(until % SECOND)};
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
    if (KERNEL(futex, flag, FUTEX_WAIT_BITSET_PRIVATE, 0, &deadline, 0, FUTEX_BITSET_MATCH_ANY) == -ETIMEDOUT) break;
  return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}

/* Times one turn in so many that the timed launches stay within the budget. Returns 0 or CUPTI's error. */
static int keep_to_budget(void) {
  static uint64_t launches_before, untimed_turns;
  uint64_t launches = PEEK(session.launches), rate = (launches - launches_before) * (SECOND / TURN_NANOS);
  uint64_t turns_a_window = smaller((rate + LAUNCH_BUDGET - 1) / LAUNCH_BUDGET, MOST_TURNS_A_WINDOW);
  launches_before = launches;
  if (session.state == GPU_TIMED) {
    if (turns_a_window <= 1) return 0;
    untimed_turns = 0;
    records_set_state(GPU_COUNTED);
    session_disable_records();
  } else if (++untimed_turns + 1 >= turns_a_window) {
    int error = session_enable_records();
    if (error) return error;
    records_set_state(GPU_TIMED);
  }
  return 0;
}

/* Whether another client has begun to use CUPTI before this thread was done. Any call could then undo that client's. */
static bool is_overtaken(void) { return PEEK(out_of_patience) && PEEK(reason_to_stop); }

/* A capture may begin during a flush. In the relaxed mode, this thread's calls to the driver do not spoil it. Once
 * CUPTI has asked for a buffer, the driver has started and can be told so. */
static void relax_capture_mode(void) {
  static bool relaxed;
  int mode = CAPTURE_RELAXED;
  if (!relaxed && driver.exchange_capture_mode && buffers_are_lent()) relaxed = !driver.exchange_capture_mode(&mode);
}

/* Returns why it has stopped, or NULL at the exit. */
static const char *collect(bool windows) {
  for (uint64_t turn = 1; !await_flag(&must_stop, TURN_NANOS); turn++) {
    if (!image_recording()) return "the recording has stopped";
    relax_capture_mode();
    if (windows && keep_to_budget()) return "CUPTI could not be turned on again; record with --gpu all";
    /* While a graph is captured, some calls from any thread spoil it, and a flush is not known to be free of those. */
    if (turn % TURNS_A_FLUSH == 0 && buffers_are_lent() && !PEEK(session.captures)) cupti.flush(FLUSH_FINISHED);
    if (!is_overtaken()) records_collect(false);
  }
  return PEEK(reason_to_stop);
}

static void *run(void *windows) {
  KERNEL(prctl, PR_SET_NAME, "holdup-gpu");
  POKE(collector_tid, (pid_t)KERNEL(gettid, 0));
  const char *reason = collect(windows);
  if (reason) records_give_up(reason);
  if (!is_overtaken()) relax_capture_mode();
  if (reason && !is_overtaken()) session_disable_records();
  /* No buffer may stay behind: the next client would be handed it as one of its own. */
  if (!is_overtaken()) cupti.flush(FLUSH_EVERYTHING);
  if (!is_overtaken()) records_collect(!reason);
  if (!reason) records_set_state(GPU_FINISHED);
  else if (is_overtaken()) calls_lapse();
  else session_unsubscribe();
  raise_flag(&has_stopped);
  return NULL;
}

bool collector_start(bool windows) {
  /* The thread must take none of the program's signals. glibc keeps its own two from being blocked. */
  sigset_t all, before;
  sigfillset(&all);
  REAL(pthread_sigmask)(SIG_SETMASK, &all, &before);
  records_set_state(GPU_TIMED);
  pthread_t handle;
  int error = EAGAIN;
  own_thread_create(&handle, NULL, run, (void *)windows, &error);
  REAL(pthread_sigmask)(SIG_SETMASK, &before, NULL);
  if (!error) REAL(pthread_detach)(handle);
  return !error;
}

void collector_never_started(void) { raise_flag(&has_stopped); }

void collector_stop(const char *reason) {
  if (PEEK(has_stopped) || PEEK(out_of_patience) || PEEK(collector_tid) == KERNEL(gettid, 0)) return;
  if (reason) POKE(reason_to_stop, reason);
  raise_flag(&must_stop);
  if (!await_flag(&has_stopped, (uint64_t)PATIENCE_SECONDS * SECOND)) POKE(out_of_patience, true);
}

#endif
