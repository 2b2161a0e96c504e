#include "session.h"
#include "buffers.h"
#include "calls.h"
#include "collector.h"
#include "core/real.h"
#include "core/thread.h"
#include "library.h"
#include "records.h"
#include "search.h"
#include <linux/limits.h>

#ifndef HOLDUP_STATIC

int __cxa_atexit(void (*function)(void *), void *argument, void *library); // NOLINT(bugprone-reserved-identifier)

struct session session;

static void *subscriber;
static uint32_t version;
static const char *reason_to_leave;
static pid_t starting_thread; /* while the session starts */

/* Without these, a device would seem idle while it works. */
static const uint32_t needed_records[] = {RECORD_KERNEL, RECORD_COPY, RECORD_SET};
static const uint32_t further_records[] = {RECORD_PEER_COPY, RECORD_WAIT, RECORD_EVENT};

/* CUDA 12.8 began to time events on the device, which can make streams wait for each other. Only 13 lets that be off.
 */
static bool is_safe(uint32_t kind) {
  return kind != RECORD_EVENT || version < FIRST_CUPTI_OF_12_8 || cupti.time_events;
}

int session_enable_records(void) {
  for (size_t i = 0; i < COUNT(needed_records); i++) {
    int error = cupti.enable(needed_records[i]);
    if (error) return error;
  }
  for (size_t i = 0; i < COUNT(further_records); i++)
    if (is_safe(further_records[i])) cupti.enable(further_records[i]);
  return 0;
}

void session_disable_records(void) {
  for (size_t i = 0; i < COUNT(needed_records); i++) cupti.disable(needed_records[i]);
  for (size_t i = 0; i < COUNT(further_records); i++)
    if (is_safe(further_records[i])) cupti.disable(further_records[i]);
}

void session_unsubscribe(void) {
  if (cupti.record_failed_queries) cupti.record_failed_queries(true); /* its default */
  cupti.unsubscribe(subscriber);
  calls_lapse();
}

static const char *explain(const char *what, uint64_t number, const char *remedy) {
  static char text[PATH_MAX];
  struct builder out = builder_on(text, sizeof text);
  append(&out, cupti.path);
  append(&out, what);
  append_number(&out, number, 10);
  append(&out, remedy);
  return text;
}

static const char *explain_error(int error) {
  if (error == RESULT_HAS_SUBSCRIBER)
    return "another tool, such as Nsight, cuda-gdb or compute-sanitizer, is using CUPTI; run without it";
  return explain(" failed with error ", error,
                 error == RESULT_NOT_INITIALIZED
                     ? ", as when it is newer than the driver; give the path of an older one in " CUPTI_VARIABLE
                     : " (see cupti_result.h); give the path of one that supports this GPU in " CUPTI_VARIABLE);
}

/* Returns NULL, or else why CUDA is not recorded. */
static const char *start(void) {
  const char *problem = PEEK(reason_to_leave) ?: cupti_open() ?: PEEK(reason_to_leave);
  if (problem) return problem;
  int error = cupti.version(&version);
  if (!error && (version < OLDEST_CUPTI || version >= FIRST_UNKNOWN_CUPTI))
    return explain(" has the version ", version, "; give the path of CUDA 11's, 12's or 13's in " CUPTI_VARIABLE);
  if (error || (error = cupti.subscribe(&subscriber, calls_listener, NULL))) return explain_error(error);
  if (cupti.record_failed_queries) cupti.record_failed_queries(false);
  if ((error = calls_listen(subscriber) ?: records_set_clock() ?: cupti.offer_buffers(buffer_lend, buffer_take_back)))
    return session_unsubscribe(), explain_error(error);
  error = session_enable_records();
  if (!error && collector_start(gpu_mode_is("windows"))) return NULL;
  session_disable_records();
  cupti.flush(FLUSH_EVERYTHING);
  session_unsubscribe();
  return error ? explain_error(error) : "holdup could not start a thread to collect its records; raise `ulimit -u`";
}

/* The driver calls this as it starts, since CUDA_INJECTION64_PATH names the probe. That reaches a program whose
 * runtime is linked statically too. Any result but 1 would count as a failure of the tool. */
EXPORT int InitializeInjection(void) {
  image_start();
  if (!image_recording() || gpu_mode_is("off") || !__sync_bool_compare_and_swap(&session.pid, 0, image.pid)) return 1;
  int saved_errno = errno;
  POKE(starting_thread, (pid_t)KERNEL(gettid, 0));
  records_start();
  const char *problem = start();
  if (problem) {
    records_give_up(problem);
    collector_never_started();
  } else {
    session_precede_exit_handlers();
  }
  POKE(starting_thread, 0);
  errno = saved_errno;
  return 1;
}

static bool is_this_process(void) { return PEEK(session.pid) && PEEK(session.pid) == KERNEL(getpid, 0); }

void session_leave(const char *reason) {
  (void)__sync_bool_compare_and_swap(&reason_to_leave, NULL, reason);
  if (is_this_process() && PEEK(starting_thread) != KERNEL(gettid, 0)) collector_stop(reason);
}

static void finish(void *unused) {
  (void)unused;
  if (is_this_process()) collector_stop(NULL);
}

void session_precede_exit_handlers(void) { __cxa_atexit(finish, NULL, NULL); }

/* _exit runs no handlers, and it is how the workers of Python's multiprocessing end. */
static void on_thread_end(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)thread, (void)ticks;
  if (exiting) finish(NULL);
}

AREA(.thread_end = on_thread_end);

#endif
