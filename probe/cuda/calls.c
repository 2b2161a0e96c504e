/* Any call may block: a launch does when the queue is full. So each is opened as a wait, which is how a hang shows,
 * and is taken back if it was quick. Queries that find the work unfinished are the tests of core/polling.h. */
#include "calls.h"
#include "core/call.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/frames.h"
#include "core/polling.h"
#include "core/real.h"
#include "core/sampler.h"
#include "core/stack.h"
#include "core/system.h"
#include "library.h"
#include "names.h"
#include "roles.h"
#include "session.h"
#include "stacks.h"

#ifndef HOLDUP_STATIC

enum {
  QUICK_MICROS = 25, /* a launch that does not wait takes 3 to 10 */
  EXPECTED_BITS = 1 << 22,
};

static uint8_t roles[DOMAIN_RUNTIME + 1][MOST_FUNCTIONS];
static uint64_t recent_call;
static uint64_t expected[EXPECTED_BITS / 64];

/* The canary of the waits that are opened here. */
#define OPENED_HERE ((uintptr_t)&recent_call)

/* A thread's state. Its last part is the outermost call that a thread is in. The runtime's calls to the driver are part
 * of that. */
struct caller {
  uint32_t thread; /* its id, as a later thread gets the same memory */
  struct running running;
  bool in_call;
  uint32_t domain, id, correlation;
  uint32_t function, kernel, stack;
  uint64_t ticks; /* 0 if the call is not recorded */
  struct call query;
  struct recent_stacks recent;
};

uint64_t call_number(uint32_t correlation) {
  uint64_t recent = PEEK(recent_call);
  int64_t number = (int64_t)recent + (int32_t)(correlation - (uint32_t)recent);
  return number < 0 ? correlation : (uint64_t)number;
}

static uint64_t *expected_word(uint32_t correlation) { return &expected[correlation % EXPECTED_BITS / 64]; }
static uint64_t expected_bit(uint32_t correlation) { return 1ULL << correlation % 64; }

bool calls_take_expected(uint32_t correlation) {
  uint64_t bit = expected_bit(correlation);
  return __atomic_fetch_and(expected_word(correlation), ~bit, __ATOMIC_RELAXED) & bit;
}

void calls_lapse(void) { POKE(lapsed_canary, OPENED_HERE); }

static bool queues_work(uint8_t role) { return role == GPU_LAUNCH || role == GPU_LAUNCH_GRAPH || role == GPU_TRANSFER; }

static bool has_record_of_target(uint8_t role) {
  return role == GPU_RECORD_EVENT || role == GPU_STREAM_WAIT || role == GPU_SYNCHRONIZE;
}

/* Between two windows and in a pause, only the calls that are likely to wait are worth their cost. */
static bool is_wanted(const struct thread *thread, uint8_t role) {
  if (role == BEGINS_CAPTURE || role == ENDS_CAPTURE) return false;
  if (PEEK(session.state) == GPU_TIMED && !is_paused(thread)) return true;
  return role == GPU_SYNCHRONIZE || role == QUERIES || role == GPU_TRANSFER || role == GPU_MANAGE;
}

static void take_open_wait(struct thread *thread) {
  thread->call.frame = UNFRAMED;
  thread->call.canary = OPENED_HERE;
}

static void open_or_join_wait(struct thread *thread, struct caller *caller, uint8_t role, const void *site,
                              uint64_t now) {
  bool is_part = call_settle(thread, thread->busy, now); /* of another wait, such as MPI's */
  if (!is_part) frames_settle(thread, now, thread->busy);
  struct found_stack stack = stack_of_call(thread, &caller->recent, caller->function, caller->kernel, site, now);
  if (!stack.exact && role == GPU_SYNCHRONIZE) stack = (struct found_stack){stack_whole(thread), true};
  caller->stack = stack.id;
  caller->ticks = now;
  if (is_part) return;
  call_open_by_ids(thread, &(struct call){KIND_GPU, .name = caller->function}, stack.id, 0, 0, now);
  thread->call.partial_stack = !stack.exact;
  take_open_wait(thread);
}

static void open_wait(struct thread *thread, struct caller *caller, uint8_t role, const struct api_call *call,
                      const void *site) {
  THREAD_ENTER(thread);
  caller->function = define_cupti_name(thread, call->function);
  caller->kernel = role == GPU_LAUNCH ? define_kernel_name(thread, call->kernel) : 0;
  open_or_join_wait(thread, caller, role, site, ticks_now());
  thread_leave(thread);
}

/* A query inside another wait, or in a loop of MPI's tests, is left to that. */
static void open_query(struct thread *thread, struct caller *caller, const struct api_call *call, const void *site) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  caller->query = (struct call){.kind = KIND_GPU, .site = site};
  bool in_loop = poll_is_open(thread);
  bool is_own = in_loop ? thread->status->kind == KIND_GPU : !call_settle(thread, thread->busy, now);
  if (is_own && poll_start_thread(thread, POLLED_CUDA, cuda_in_library)) {
    if (in_loop && poll_takes_test(thread, &caller->query, now)) {
      take_open_wait(thread);
      caller->ticks = thread->status->ticks;
    } else {
      caller->function = define_cupti_name(thread, call->function);
      caller->kernel = 0;
      open_or_join_wait(thread, caller, QUERIES, site, now);
    }
  }
  thread_leave(thread);
}

static void expect_record(const struct thread *thread, const struct api_call *call) {
  if (!is_paused(thread))
    __atomic_fetch_or(expected_word(call->correlation), expected_bit(call->correlation), __ATOMIC_RELAXED);
}

static bool wait_is_open(const struct thread *thread) {
  return thread->call.open && thread->call.frame == UNFRAMED && thread->call.canary == OPENED_HERE;
}

static void on_entry(struct thread *thread, struct caller *caller, uint8_t role, const struct api_call *call,
                     const void *site) {
  const uint64_t far = 1 << 20;
  uint64_t number = call_number(call->correlation);
  if (unlikely(number > PEEK(recent_call) + far)) POKE(recent_call, number);
  if (queues_work(role)) __atomic_add_fetch(&session.launches, 1, __ATOMIC_RELAXED);
  if (role == RESETS_DEVICE) cupti.flush(FLUSH_FINISHED); /* The times lie in the device's memory. */
  if (role == BEGINS_CAPTURE) __atomic_add_fetch(&session.captures, 1, __ATOMIC_RELAXED);
  if (!is_wanted(thread, role)) return;
  if (has_record_of_target(role)) expect_record(thread, call);
  if (role == QUERIES) open_query(thread, caller, call, site);
  else open_wait(thread, caller, role, call, site);
}

/* Returns whether the call counts as a wait. */
static bool close_wait(struct thread *thread, struct caller *caller, uint8_t role, uint64_t now, int code) {
  bool is_slow = now - caller->ticks > microseconds(QUICK_MICROS) && (role != QUERIES || caller->query.in_poll);
  if (role == GPU_SYNCHRONIZE || thread->call.written || is_slow) {
    bool written = call_close(thread, now, code, 0);
    caller->stack = thread->status->stack;
    return written;
  }
  thread->status->kind = 0;
  thread->call.open = false;
  if (unlikely(thread->call.sample_due)) sampler_record(thread, now, stack_whole(thread));
  return false;
}

static uint8_t action_of(uint8_t role) {
  if (role == RESETS_DEVICE) return GPU_MANAGE;
  return role == GPU_LAUNCH && PEEK(session.captures) ? GPU_CAPTURE : role;
}

static void record_exit(struct thread *thread, struct caller *caller, uint8_t role, const struct api_call *call,
                        bool succeeded) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  uint8_t action = action_of(role);
  bool waited = wait_is_open(thread) && close_wait(thread, caller, role, now, succeeded ? 0 : EIO);
  bool is_needed = action != GPU_MANAGE && PEEK(session.state) == GPU_TIMED && !is_paused(thread);
  if (succeeded && (waited || is_needed)) {
    if (!waited) call_before_event(thread, now);
    emit_gpu_call(&thread->events, &caller->running, now, now - caller->ticks, call_number(call->correlation), action,
                  caller->function, caller->kernel, caller->stack);
  }
  thread_leave(thread);
}

/* The query that ends a loop makes the whole of it a synchronisation. */
static void record_query(struct thread *thread, struct caller *caller, const struct api_call *call) {
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  int result = call->result ? *call->result : 0;
  if (wait_is_open(thread) && result == CUDA_NOT_READY) {
    poll_failed(thread, &caller->query, now);
  } else if (wait_is_open(thread) && close_wait(thread, caller, QUERIES, now, result ? EIO : 0) && !result) {
    expect_record(thread, call);
    emit_gpu_call(&thread->events, &caller->running, now, now - caller->ticks, call_number(call->correlation),
                  GPU_SYNCHRONIZE, define_cupti_name(thread, call->function), 0, caller->stack);
  }
  thread_leave(thread);
}

static void on_return(struct thread *thread, struct caller *caller, uint8_t role, const struct api_call *call) {
  static bool has_queued;
  bool succeeded = !call->result || !*call->result;
  if (caller->ticks && role == QUERIES) record_query(thread, caller, call);
  else if (caller->ticks) record_exit(thread, caller, role, call, succeeded);
  bool ends_capture = role == ENDS_CAPTURE || (role == BEGINS_CAPTURE && !succeeded);
  if (ends_capture && PEEK(session.captures)) __atomic_sub_fetch(&session.captures, 1, __ATOMIC_RELAXED);
  /* By now the driver and the runtime have registered the handlers that take them apart. */
  if (queues_work(role) && unlikely(!PEEK(has_queued)) && !__atomic_exchange_n(&has_queued, true, __ATOMIC_RELAXED))
    session_precede_exit_handlers();
}

/* Otherwise the thread has jumped out of its last call. */
static bool is_inside(const struct caller *caller, uint32_t domain, const struct api_call *call) {
  return call->correlation == caller->correlation || (domain == DOMAIN_DRIVER && caller->domain == DOMAIN_RUNTIME);
}

static void abandon_wait(struct thread *thread) {
  THREAD_ENTER(thread);
  if (wait_is_open(thread)) call_abandon(thread, ticks_now());
  thread_leave(thread);
}

static void warn_of_late_work(struct thread *thread) {
  THREAD_ENTER(thread);
  WARN_ONCE(thread, "the work that it gave the GPU while it was exiting is not recorded; to record that, launch it "
                    "before main returns");
  thread_leave(thread);
}

void calls_listener(void *unused, uint32_t domain, uint32_t id, const void *data) {
  (void)unused;
  const struct api_call *call = data;
  uint8_t role = domain < COUNT(roles) && id < MOST_FUNCTIONS ? roles[domain][id] : NO_ROLE;
  struct thread *thread = role && session.pid == image.pid ? followed_thread() : NULL;
  if (!thread) return;
  struct caller *caller = thread->area_states[AREA_CUDA];
  if (unlikely(!caller) && !(caller = thread->area_states[AREA_CUDA] = allocate_pages(sizeof *caller))) return;
  if (unlikely(caller->thread != thread->id)) {
    __builtin_memset(caller, 0, sizeof *caller);
    caller->thread = thread->id;
  }
  if (call->site == SITE_EXIT) {
    if (!caller->in_call || caller->domain != domain || caller->id != id) return;
    caller->in_call = false;
    on_return(thread, caller, role, call);
    return;
  }
  if (caller->in_call && is_inside(caller, domain, call)) return;
  if (unlikely(caller->in_call)) abandon_wait(thread);
  uint32_t state = PEEK(session.state);
  caller->in_call = state == GPU_TIMED || state == GPU_COUNTED;
  if (unlikely(state == GPU_FINISHED) && queues_work(role)) warn_of_late_work(thread);
  if (!caller->in_call) return;
  caller->domain = domain;
  caller->id = id;
  caller->correlation = call->correlation;
  caller->ticks = 0;
  on_entry(thread, caller, role, call, SITE);
}

int calls_listen(void *subscriber) {
  int error = RESULT_NOT_INITIALIZED;
  bool hears_launches = false;
  for (uint32_t domain = DOMAIN_DRIVER; domain <= DOMAIN_RUNTIME; domain++)
    for (uint32_t id = 1; id < MOST_FUNCTIONS; id++) {
      const char *name = NULL;
      if (cupti.call_name(domain, id, &name) || !name || !(roles[domain][id] = role_of(name))) continue;
      int refusal = cupti.listen(true, subscriber, domain, id); /* It may refuse a function that is obsolete. */
      if (refusal) error = refusal;
      else hears_launches |= roles[domain][id] == GPU_LAUNCH;
    }
  return hears_launches ? 0 : error;
}

#endif
