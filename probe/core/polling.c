#include "polling.h"
#include "emit_gen.h"
#include "stack.h"
#include "system.h"

enum {
  TIGHT_NANOS = 600,  /* a loop is tight if a turn takes less */
  TIGHT_TESTS = 2048, /* after so many of those, only one test in UNTIMED_TESTS + 1 is timed */
  UNTIMED_TESTS = 15,
  GAP_MICROS = 1,            /* an interpreter's loop takes less from one test to the next */
  COLD_GAP_MICROS = 20,      /* and less than this after a test or a sleep that gave up the core */
  SHORTEST_LOOP_MICROS = 20, /* so that tests between pieces of work leave no events */
  CREDIT_SHARE = 16,         /* interrupts may take one part in this many of a loop's time */
  MOST_CREDIT_MICROS = 100,
  CPU_CLOCK_MICROS = 20,      /* how often a loop reads the CPU clock */
  GAP_BEFORE_NAP_MICROS = 50, /* the way to a sleep is longer, and its caches are cold */
  LONGEST_NAP_MICROS = 50000, /* a longer sleep is recorded as one */
};

bool poll_start_thread(struct thread *thread, enum polled library, bool (*in_library)(const void *address)) {
  if (!poll_of(thread) && !(thread->area_states[AREA_POLL] = allocate_pages(sizeof(struct poll)))) return false;
  poll_of(thread)->in_library[library] = in_library;
  return true;
}

bool poll_in_library(const struct thread *thread, uintptr_t pc) {
  const struct poll *poll = poll_of(thread);
  for (int library = 0; poll_is_open(thread) && library < POLLED_COUNT; library++)
    if (poll->in_library[library] && poll->in_library[library]((const void *)pc)) return true;
  return false;
}

static void read_cpu_clock(struct poll *poll) {
  poll->cpu = cpu_nanos();
  poll->idle_since = poll->cpu_read_at = ticks_now();
}

/* A long gap is no work if the thread was preempted in it. */
static uint64_t cpu_used_in_gap(struct poll *poll) {
  uint64_t before_gap = poll->idle_since - poll->cpu_read_at, earlier = poll->cpu;
  read_cpu_clock(poll);
  uint64_t used = microseconds((poll->cpu - earlier) / 1000);
  return used - smaller(used, before_gap);
}

bool poll_goes_on(struct thread *thread, uint64_t now) {
  struct poll *poll = poll_of(thread);
  uint64_t gap = now - smaller(now, poll->idle_since);
  if (likely(gap <= poll->free_gap)) return true;
  if (gap > poll->credit && poll->cpu) gap = cpu_used_in_gap(poll);
  if (gap > poll->credit) return poll->idle_since = poll->cpu = poll->credit = 0, false;
  poll->credit -= gap;
  poll->idle_since = larger(poll->idle_since, now);
  return true;
}

static bool is_nap(const struct call *call) { return call->kind == KIND_SLEEP || call->kind == KIND_POLL; }

bool poll_takes(struct thread *thread, struct call *call, uint64_t now) {
  struct poll *poll = poll_of(thread);
  bool belongs = !poll->nap.kind && (is_nap(call) || call->kind == KIND_YIELD);
  bool soon = is_nap(call) && now - poll->idle_since <= microseconds(GAP_BEFORE_NAP_MICROS);
  if (!belongs || !(soon || poll_goes_on(thread, now))) return false;
  poll->nap.kind = poll->untimed = 0;
  if (is_nap(call)) {
    poll->nap.begin = now;
    poll->nap.stack = stack_or_site(thread, call->site, now);
  }
  call->in_poll = true;
  return true;
}

static bool leaves_no_event(const struct thread *thread) {
  return !thread->call.written && poll_of(thread)->end - thread->status->ticks <= microseconds(SHORTEST_LOOP_MICROS);
}

static void start_loop(struct poll *poll, uint64_t ticks) {
  poll->idle_since = poll->cpu_read_at = ticks;
  poll->credit = poll->cpu = poll->nap.kind = 0;
}

/* Most loops have only one name, which is then the first. */
static struct uncounted *find_uncounted(struct poll *poll, uint32_t name) {
  for (struct uncounted *at = poll->uncounted; at < poll->uncounted + POLL_NAMES; at++)
    if (!at->name || at->name == name) return at;
  return NULL;
}

static void end_loop(struct thread *thread) {
  struct poll *poll = poll_of(thread);
  if (!leaves_no_event(thread)) {
    /* The wait counts as one call. */
    struct uncounted *named = find_uncounted(poll, thread->status->name);
    if (named && named->calls) named->calls--;
    call_write_end(thread, poll->end, 0, 0);
  }
  poll->untimed = poll->skipped = 0;
  thread->status->kind = 0;
  thread->call.open = false;
  thread->voluntary_switches = -1;
  if (!poll->nap.kind || is_paused(thread)) return;
  /* No test followed the sleep, so it was no part of the loop. */
  emit_begin(&thread->events, poll->nap.begin, poll->nap.kind, 0, poll->nap.stack, 0, 0, 0, 0, 0);
  thread->events.within = (struct within){poll->nap.kind, 0, poll->nap.stack, 0};
  emit_end(&thread->events, poll->nap.end, poll->nap.code, 0);
  thread->events.within.kind = poll->nap.kind = 0;
}

/* Opening a call costs more than a short piece of work. So a loop that left no event only gets a new start, and keeps a
 * stack and a peer that were right a moment ago. The test that succeeds gives it its own. */
bool poll_takes_late_test(struct thread *thread, struct call *call, bool worked, uint64_t now) {
  struct poll *poll = poll_of(thread);
  if (!worked && poll_goes_on(thread, now)) return true;
  bool is_recent = now - poll->end <= microseconds(COLD_GAP_MICROS);
  if (!is_recent) poll->tight = 0;
  if (!is_recent || !(worked || call->site == poll->site) || !leaves_no_event(thread) || poll->nap.kind)
    return end_loop(thread), false;
  thread->call.began_in = current_pause(thread);
  start_loop(poll, thread->status->ticks = now);
  return true;
}

void poll_write_counts(struct thread *thread, uint64_t now) {
  struct uncounted *all = poll_of(thread)->uncounted;
  if (is_paused(thread)) return;
  thread_catch_up(thread);
  for (int i = 0; i < POLL_NAMES && all[i].name; i++) {
    if (all[i].calls) emit_tests(&thread->events, now, all[i].name, all[i].calls);
    all[i] = (struct uncounted){0};
  }
}

void poll_count_slowly(struct poll *poll, uint32_t name) {
  struct uncounted *found = find_uncounted(poll, name);
  if (found) found->name = name, found->calls++;
}

static void go_on(struct thread *thread, struct poll *poll, uint64_t now) {
  uint64_t step = now - smaller(now, poll->idle_since);
  poll->free_gap = larger(microseconds(GAP_MICROS), smaller(step / 2, microseconds(COLD_GAP_MICROS)));
  poll->credit = smaller(poll->credit + step / CREDIT_SHARE, microseconds(MOST_CREDIT_MICROS));
  poll->idle_since = now;
  if (now - poll->cpu_read_at > microseconds(CPU_CLOCK_MICROS)) read_cpu_clock(poll);
  thread->call.frame = NULL;
  thread->call.sample_due = false;
  thread->yield_end = 0;
}

void poll_failed(struct thread *thread, const struct call *call, uint64_t now) {
  struct poll *poll = poll_of(thread);
  if (!call->in_poll) {
    start_loop(poll, thread->status->ticks);
    poll->site = call->site;
    worked_before_poll(thread, call->site, UINT64_MAX);
  }
  note_poll_length(thread, now - smaller(now, poll->idle_since));
  uint64_t turn = microseconds(TIGHT_NANOS) / 1000;
  bool is_tight = call->in_poll && now - poll->end <= (poll->skipped + 1) * turn;
  poll->end = now;
  go_on(thread, poll, now);
  poll->tight += is_tight && poll->tight < TIGHT_TESTS;
  poll->untimed = is_tight && poll->tight == TIGHT_TESTS ? UNTIMED_TESTS : 0;
  poll->skipped = 0;
  poll->free_gap += poll->untimed * turn;
}

void poll_slept(struct thread *thread, const struct call *call, int code, uint64_t now) {
  struct poll *poll = poll_of(thread);
  poll->nap.kind = call->kind;
  poll->nap.code = code;
  poll->nap.end = now;
  poll->untimed = poll->tight = 0;
  thread->between_polls.works = false;
  go_on(thread, poll, now);
  if (now - poll->nap.begin > microseconds(LONGEST_NAP_MICROS)) poll_close(thread, now);
}

void poll_close(struct thread *thread, uint64_t now) {
  end_loop(thread);
  poll_write_counts(thread, now);
}
