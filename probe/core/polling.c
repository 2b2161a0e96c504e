#include "polling.h"
#include "emit_gen.h"
#include "stack.h"

enum {
  GAP_MICROS = 1,             /* an interpreter's loop takes less from one test to the next */
  COLD_GAP_MICROS = 20,       /* and less than this after a test or a sleep that gave up the core */
  GAP_BEFORE_NAP_MICROS = 50, /* the way to a sleep is longer, and its caches are cold */
  SHORTEST_LOOP_MICROS = 20,  /* so that tests between pieces of work leave no events */
  LONGEST_NAP_MICROS = 50000, /* a longer sleep is recorded as one */
  CREDIT_SHARE = 16,          /* interrupts may take one part in this many of a loop's time */
  MOST_CREDIT_MICROS = 100,
  CPU_CLOCK_MICROS = 20, /* how often a loop reads the CPU clock */
};

static struct poll *poll_of(const struct thread *thread) { return thread->area_states[AREA_MPI]; }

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
  bool belongs = call->tests || (!poll->nap.kind && (is_nap(call) || call->kind == KIND_YIELD));
  bool soon = is_nap(call) && now - poll->idle_since <= microseconds(GAP_BEFORE_NAP_MICROS);
  if (!belongs || !(soon || poll_goes_on(thread, now))) return false;
  poll->nap.kind = 0;
  if (is_nap(call)) {
    poll->nap.begin = now;
    poll->nap.stack = stack_or_site(thread, call->site, now);
  }
  call->in_poll = true;
  return true;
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
    poll->idle_since = poll->cpu_read_at = thread->status->ticks;
    poll->credit = poll->cpu = poll->nap.kind = 0;
  }
  poll->end = now;
  go_on(thread, poll, now);
}

void poll_slept(struct thread *thread, const struct call *call, int code, uint64_t now) {
  struct poll *poll = poll_of(thread);
  poll->nap.kind = call->kind;
  poll->nap.code = code;
  poll->nap.end = now;
  go_on(thread, poll, now);
  if (now - poll->nap.begin > microseconds(LONGEST_NAP_MICROS)) poll_close(thread);
}

void poll_close(struct thread *thread) {
  struct poll *poll = poll_of(thread);
  if (thread->call.written || poll->end - thread->status->ticks > microseconds(SHORTEST_LOOP_MICROS))
    call_write_end(thread, poll->end, 0, 0);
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
