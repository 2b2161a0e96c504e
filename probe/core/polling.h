/* A loop of tests that find nothing is one wait, though the thread leaves the call between them.
 *
 * After a failed test the call stays open, without a frame, as a yield loop does. The next test takes it
 * over, unless the thread worked or recorded anything in between. Yields and short sleeps belong to the
 * loop. A loop that is over ends with its last test, and leaves no event if it was brief.
 * All of this is for code that has entered the probe. */
#pragma once
#include "call.h"

/* The first member of the thread's state for AREA_MPI. */
struct poll {
  uint64_t end;        /* of the last test */
  uint64_t idle_since; /* when the thread was last seen in the loop */
  uint64_t free_gap;   /* how long the way to the next test may take */
  uint64_t credit;     /* ticks between tests that may pass for interrupts */
  uint64_t cpu, cpu_read_at;
  struct {
    enum wait_kind kind; /* 0 unless the thread has slept since the last test */
    uint32_t stack;
    int code;
    uint64_t begin, end;
  } nap;
};

static inline bool poll_is_open(const struct thread *thread) {
  return thread->call.open && !thread->call.frame && !thread->yield_end;
}

/* Whether the thread is still in the open loop. */
bool poll_goes_on(struct thread *thread, uint64_t now);

/* Makes a test, a yield or a sleep part of the open loop, if it belongs there. */
bool poll_takes(struct thread *thread, struct call *call, uint64_t now);

/* Leaves the loop open after a call that found nothing. */
void poll_failed(struct thread *thread, const struct call *call, uint64_t now);

/* The same after a sleep, which ended with the errno `code`. */
void poll_slept(struct thread *thread, const struct call *call, int code, uint64_t now);

void poll_close(struct thread *thread);
