/* Tells a loop that works between its polls from one that only polls. A poll is a test that finds nothing, or a yield.
 *
 * The clock cannot: a few nanoseconds may be real work, or the loop's own. So the samples decide, each for the time
 * until the next. One in the program's code between two polls is work, and the polls after it are no wait. One inside a
 * poll makes them a wait again. On average, then, the wait is the time inside the polls.
 * All of this is for code that has entered the probe. */
#pragma once
#include "clock.h"
#include "thread.h"

/* Polls that keep taking longer give up the core. Their thread is then sampled too seldom for samples to decide. */
enum { SLOW_POLL_MICROS = 20 };

static inline uint64_t site_bit(const void *site) { return 1ULL << (hash_with(0, (uintptr_t)site) >> 58); }

/* Notes that a poll begins some ticks after the last one ended, and returns whether those were work. */
static inline bool worked_before_poll(struct thread *thread, const void *site, uint64_t gap) {
  struct between_polls *between = &thread->between_polls;
  bool worked = between->works && between->working_sites & site_bit(between->site);
  between->site = site;
  between->gap = gap;
  return worked;
}

static inline void note_poll_length(struct thread *thread, uint64_t length) {
  struct between_polls *between = &thread->between_polls;
  bool is_slow = length > microseconds(SLOW_POLL_MICROS);
  if (unlikely(is_slow && between->was_slow)) between->works = false;
  between->was_slow = is_slow;
}

/* Takes the evidence of a sample, and closes the open loop if that shows work. Returns whether the sample fell in a
 * loop of yields, and is to be dropped. */
bool between_polls_sample(struct thread *thread, uintptr_t pc, uint64_t now);
