/* A loop of tests that find nothing is one wait, though the thread leaves the call between them.
 *
 * After a failed test the call stays open, without a frame, as a yield loop does. The next test takes it
 * over, unless the thread worked or recorded anything in between. Yields and short sleeps belong to the
 * loop. A loop that is over ends with its last test, and leaves no event if it was brief. Its tests are counted
 * all the same. between_polls.h says how short pieces of work are told from the loop's own code.
 * All of this is for code that has entered the probe. */
#pragma once
#include "between_polls.h"
#include "call.h"

enum { POLL_NAMES = 16 }; /* more than MPI has tests */

enum polled { POLLED_MPI, POLLED_CUDA, POLLED_COUNT };

/* The thread's state for AREA_POLL. A loop may hold the tests of several libraries, so they share it. */
struct poll {
  const void *site;    /* of the first test */
  uint64_t end;        /* of the last test */
  uint64_t idle_since; /* when the thread was last seen in the loop */
  uint64_t free_gap;   /* how long the way to the next test may take */
  uint64_t credit;     /* ticks between tests that may pass for interrupts */
  uint64_t cpu, cpu_read_at;
  uint32_t tight;   /* counts the tests that came close together, with no long gap among them */
  uint32_t untimed; /* how many of the next may go without reading the clock */
  uint32_t skipped; /* and how many have since it was last read */
  struct {
    enum wait_kind kind; /* 0 unless the thread has slept since the last test */
    uint32_t stack;
    int code;
    uint64_t begin, end;
  } nap;
  struct uncounted {
    uint32_t name;
    uint64_t calls;
  } uncounted[POLL_NAMES]; /* the failed tests that no event stands for yet, filled from the front */
  bool (*in_library[POLLED_COUNT])(const void *address); /* whether that is the code of a library that is polled */
};

/* Must come before a thread's first test of a library. Returns false if there is no memory. */
bool poll_start_thread(struct thread *thread, enum polled library, bool (*in_library)(const void *address));

static inline bool poll_is_open(const struct thread *thread) {
  return thread->call.open && !thread->call.frame && !thread->yield_end;
}

static inline struct poll *poll_of(const struct thread *thread) { return thread->area_states[AREA_POLL]; }

static inline uint64_t poll_last_end(const struct thread *thread) { return poll_of(thread)->end; }

/* Whether a loop is open, and `pc` lies in a library that the thread polls. */
bool poll_in_library(const struct thread *thread, uintptr_t pc);

/* Whether the thread is still in the open loop. */
bool poll_goes_on(struct thread *thread, uint64_t now);

/* Does for a test what poll_takes does, after a gap that was long or was work. */
bool poll_takes_late_test(struct thread *thread, struct call *call, bool worked, uint64_t now);

/* Makes a test part of the open loop. If the thread has worked since the last one, it may start that loop afresh. */
static ALWAYS_INLINE bool poll_takes_test(struct thread *thread, struct call *call, uint64_t now) {
  struct poll *poll = poll_of(thread);
  uint64_t gap = now - smaller(now, poll->idle_since);
  bool worked = worked_before_poll(thread, call->site, poll->skipped ? thread->between_polls.gap : gap);
  if ((worked || gap > poll->free_gap) && !poll_takes_late_test(thread, call, worked, now)) return false;
  poll->nap.kind = 0;
  return call->in_poll = thread->call.polls = true;
}

/* In a long, tight loop, reading the clock twice would cost more than the test and the work together. So most of its
 * tests are only counted. This takes one such test into the loop, if the loop has earned that. */
static ALWAYS_INLINE bool poll_takes_untimed_test(struct thread *thread, struct call *call) {
  struct poll *poll = poll_of(thread);
  if (!poll->untimed || !poll_is_open(thread)) return false;
  poll->untimed--;
  poll->skipped++;
  thread->between_polls.site = call->site;
  call_take_open(thread, call, poll->end + poll->skipped);
  return call->in_poll = true;
}

/* Leaves the loop open after such a test. */
static inline void poll_failed_untimed(struct thread *thread) {
  thread->call.frame = NULL;
  thread->call.sample_due = false;
}

void poll_count_slowly(struct poll *poll, uint32_t name);

/* Counts a test that found nothing. */
static inline void poll_count(struct thread *thread, uint32_t name) {
  struct uncounted *first = poll_of(thread)->uncounted;
  if (unlikely(is_paused(thread))) return;
  if (likely(first->name == name)) first->calls++;
  else poll_count_slowly(poll_of(thread), name);
}

/* Writes those counts. No call may be open. */
void poll_write_counts(struct thread *thread, uint64_t now);

/* Makes a yield or a sleep part of the open loop, if it belongs there. */
bool poll_takes(struct thread *thread, struct call *call, uint64_t now);

/* Leaves the loop open after a call that found nothing. */
void poll_failed(struct thread *thread, const struct call *call, uint64_t now);

/* The same after a sleep, which ended with the errno `code`. */
void poll_slept(struct thread *thread, const struct call *call, int code, uint64_t now);

/* Closes the open loop, and writes its counts. */
void poll_close(struct thread *thread, uint64_t now);
