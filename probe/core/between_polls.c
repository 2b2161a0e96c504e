#include "between_polls.h"
#include "module.h"
#include "polling.h"
#include "python/stack.h"

enum {
  LONGEST_GAP_MICROS = 4, /* the clock alone shows that a longer one is work */
  GRACE_MICROS = 40,      /* the signal takes a while to arrive */
  LOOP_BYTES = 48,        /* how far from the call a bare loop's own code lies */
  BARE_GAP_NANOS = 100,   /* and how long that takes, with the probe's way out and in */
};

/* An interpreter's own turn of a loop takes longer than any poll, so there only the clock decides. */
static bool is_work(struct thread *thread, uintptr_t pc) {
  const struct between_polls *between = &thread->between_polls;
  bool near = pc - (uintptr_t)between->site + LOOP_BYTES <= 2UL * LOOP_BYTES;
  if (near && between->gap < microseconds(BARE_GAP_NANOS) / 1000) return false;
  return !PEEK(python.loaded) && !in_probe(pc) && !in_vdso(pc) && !poll_in_library(thread, pc);
}

bool between_polls_sample(struct thread *thread, uintptr_t pc, uint64_t now) {
  struct between_polls *between = &thread->between_polls;
  bool yielding = thread->yield_end == UINT64_MAX,
       testing = thread->call.open && thread->call.polls && thread->call.frame;
  uint64_t last_end = poll_is_open(thread) ? poll_last_end(thread) : thread->yield_end;
  bool follows_poll = last_end > now - microseconds(GRACE_MICROS);
  bool yield_loop = thread->call.open && !thread->call.frame && thread->yield_end && follows_poll;
  if (yielding || testing) {
    bool worked = between->works && between->working_sites & site_bit(between->site);
    if (worked) between->works = false;
    return yield_loop || (yielding && worked);
  }
  if (!follows_poll || between->gap > microseconds(LONGEST_GAP_MICROS) || !is_work(thread, pc)) return yield_loop;
  between->works = true;
  between->working_sites |= site_bit(between->site);
  call_abandon(thread, now);
  return false;
}
