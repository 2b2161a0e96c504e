/* Extrae's calls that start, stop and configure it. */
#include "core/module.h"
#include "counters/counters.h"
#include "functions.h"
#include "mpi/library.h"
#include "open.h"

enum { TRACING_TYPE = 40000012, MODE_TYPE = 40000018, DETAIL_MODE = 1, BURSTS_MODE = 2 };
enum { COUNTERS_OPTION = 2, MPI_COUNTERS_OPTION = 4, OPENMP_COUNTERS_OPTION = 32, FUNCTION_COUNTERS_OPTION = 64 };

typedef uint32_t (*numbering)(void);

static bool finished, task_left_out;
static numbering thread_numbering, task_numbering, task_counting;

bool extrae_is_off(void) { return unlikely(PEEK(finished) || PEEK(task_left_out)); }

struct thread *extrae_thread(void) {
  return unlikely(forwarding) ? NULL : marking_thread();
}

bool extrae_is_silent(const struct thread *thread) { return extrae_is_off() || is_paused(thread); }

uint64_t extrae_begin(struct thread *thread) {
  numbering ask = extrae_is_off() ? NULL : PEEK(thread_numbering); /* its runtime may have ended */
  uint32_t number = ask ? FORWARDED(ask()) : 0;
  /* In a pause, event_begin would write the values that are put off. */
  uint64_t now = is_paused(thread) && !thread->call.open ? (THREAD_ENTER(thread), ticks_now()) : event_begin(thread);
  if (ask) note_thread_number(thread, now, number);
  return now;
}

void extrae_note_task(void) {
  static uint64_t noted;
  numbering ask = PEEK(task_numbering), count = PEEK(task_counting);
  if (!ask || extrae_is_off()) return;
  uint32_t task = FORWARDED(ask());
  uint64_t state = (uint64_t)image.pid << 32 | task;
  if (__atomic_exchange_n(&noted, state, __ATOMIC_RELAXED) == state) return;
  uint32_t tasks = count ? FORWARDED(count()) : 0;
  DEFINE_LABEL(task, task, tasks);
}

static uint32_t library_state(void) {
  __auto_type next = NEXT(is_initialized);
  return next ? FORWARDED(next()) : 0;
}

bool extrae_library_is_on(void) { return library_state(); }

/* Extrae starts by itself when it is loaded, and so does this. */
C_FUNCTION(uint32_t, is_initialized, (void)) {
  uint32_t state = library_state();
  return state || forwarding ? state : !PEEK(finished) && marking_thread();
}

C_FUNCTION(void, init, (void)) {
  if (!forwarding) POKE(finished, false);
  FORWARD(init);
}

C_FUNCTION(void, fini, (void)) {
  if (!forwarding) POKE(finished, true);
  FORWARD(fini);
}

C_FUNCTION(void, get_version, (uint32_t * major, uint32_t *minor, uint32_t *revision)) {
  if (major && minor && revision) *major = 5, *minor = 1, *revision = 2;
  FORWARD(get_version, major, minor, revision);
}

/* These are no regions, and only an export needs them. */
static void record_setting(uint32_t type, uint64_t value, bool with_counters) {
  struct thread *thread = extrae_thread();
  if (!thread || extrae_is_silent(thread)) return;
  uint64_t now = extrae_begin(thread);
  if (with_counters) counters_at(thread, EDGE_REQUEST, now);
  emit_typed(&thread->events, now, type, value);
  thread_leave(thread);
}

C_FUNCTION(void, shutdown, (void)) {
  record_setting(TRACING_TYPE, 0, true);
  if (!forwarding) pause_process(true);
  FORWARD(shutdown);
}

C_FUNCTION(void, restart, (void)) {
  FORWARD(restart);
  if (!forwarding) pause_process(false);
  record_setting(TRACING_TYPE, 1, true);
}

C_FUNCTION(void, tracing_mode, (uint64_t burst_threshold)) {
  record_setting(MODE_TYPE, burst_threshold ? BURSTS_MODE : DETAIL_MODE, false);
  FORWARD(tracing_mode, burst_threshold);
}

/* The other bits would hide waits or samples, and so make the report wrong. */
C_FUNCTION(void, set_options, (int mask)) {
  struct thread *thread = extrae_thread();
  if (thread && !extrae_is_off()) {
    uint64_t now = extrae_begin(thread);
    emit_options(&thread->events, now, (uint32_t)mask);
    thread_leave(thread);
    counters_switch(EDGE_REQUEST | EDGE_ANNOTATION, mask & COUNTERS_OPTION);
    counters_switch(EDGE_MPI, mask & MPI_COUNTERS_OPTION);
    counters_switch(EDGE_OPENMP, mask & OPENMP_COUNTERS_OPTION);
    counters_switch(EDGE_FUNCTION, mask & FUNCTION_COUNTERS_OPTION);
  }
  FORWARD(set_options, mask);
}

C_FUNCTION(void, set_tracing_tasks, (uint32_t from, uint32_t to)) {
  numbering ask = PEEK(task_numbering);
  int64_t task = ask && !forwarding ? (int64_t)FORWARDED(ask()) : PEEK(mpi.rank);
  if (!forwarding && task >= 0) POKE(task_left_out, task < from || task > to);
  FORWARD(set_tracing_tasks, from, to);
}

/* A real Extrae also registers functions of its own, which only it knows when to call. */
static bool is_programs(numbering function, const void *library_function) {
  struct thread *thread = extrae_thread();
  if (!thread || !library_function) return thread;
  struct module own, library;
  THREAD_ENTER(thread);
  bool same = module_find(thread, (uintptr_t)function, &own) == MODULE_FOUND &&
              module_find(thread, (uintptr_t)library_function, &library) == MODULE_FOUND &&
              own.segments == library.segments;
  thread_leave(thread);
  return !same;
}

#define SETTER(name, place)                                                                                            \
  C_FUNCTION(void, name, (numbering function)) {                                                                       \
    if (is_programs(function, NEXT(name))) POKE(place, function);                                                      \
    FORWARD(name, function);                                                                                           \
  }
SETTER(set_threadid_function, thread_numbering)
SETTER(set_taskid_function, task_numbering)
SETTER(set_numtasks_function, task_counting)

/* The trace is always on disk, threads are seen as they start, and clocks are aligned otherwise. */
C_FUNCTION(void, flush, (void)) { FORWARD(flush); }
C_FUNCTION(void, set_numthreads_function, (numbering function)) { FORWARD(set_numthreads_function, function); }
C_FUNCTION(void, set_barrier_tasks_function, (void (*function)(void))) {
  FORWARD(set_barrier_tasks_function, function);
}
C_FUNCTION(void, change_num_threads, (uint32_t count)) { FORWARD(change_num_threads, count); }
C_FUNCTION(void, set_num_tentative_threads, (int count)) { FORWARD(set_num_tentative_threads, count); }
C_FUNCTION(void, notify_new_pthread, (void)) { FORWARD(notify_new_pthread); }
C_FUNCTION(void, network_counters, (void)) { FORWARD(network_counters); }
C_FUNCTION(void, network_routes, (int rank)) { FORWARD(network_routes, rank); }
