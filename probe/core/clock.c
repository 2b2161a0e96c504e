#include "clock.h"
#include "emit_gen.h"
#include "real.h"
#include "system.h"
#include <time.h>

struct clock clock_state;

/* Not libc's, which tools such as libfaketime replace. */
static int (*vdso_clock)(clockid_t, struct timespec *);

static uint64_t nanos_of(struct timespec time) { return time.tv_sec * 1000000000ULL + time.tv_nsec; }

uint64_t monotonic_nanos(void) {
  struct timespec time = {0};
  if (!vdso_clock || vdso_clock(CLOCK_MONOTONIC, &time)) KERNEL(clock_gettime, CLOCK_MONOTONIC, &time);
  return nanos_of(time);
}

bool in_vdso(uintptr_t pc) {
  enum { VDSO_SIZE = 2 * PAGE }; /* at the least */
  return vdso_clock && pc - (uintptr_t)vdso_clock + VDSO_SIZE / 2 < VDSO_SIZE;
}

uint64_t clock_nanos(int clock) {
  struct timespec time = {0};
  KERNEL(clock_gettime, clock, &time);
  return nanos_of(time);
}

uint64_t cpu_nanos(void) { return clock_nanos(CLOCK_THREAD_CPUTIME_ID); }

/* The tightest of a few tries, since any one may be interrupted. */
static void read_pair(uint64_t *ticks, uint64_t *nanos) {
  uint64_t best = UINT64_MAX;
  for (int try = 0; try < 3; try++) {
    uint64_t before = ticks_now(), reading = monotonic_nanos(), width = ticks_now() - before;
    if (try && width >= best) continue;
    best = width;
    *ticks = clock_state.cycles ? before + width / 2 : reading;
    *nanos = reading;
  }
}

void clock_start(void) {
  char source[16];
  read_start("/sys/devices/system/clocksource/clocksource0/current_clocksource", source, sizeof source);
  clock_state.cycles = same_string(source, CYCLE_CLOCK_SOURCE);
  vdso_clock = find_symbol(loaded_objects(), VDSO_CLOCK, NULL);
  read_pair(&clock_state.first_ticks, &clock_state.first_nanos);
}

void clock_calibrate(struct stream *definitions) {
  uint64_t ticks, nanos;
  read_pair(&ticks, &nanos);
  uint64_t age = ticks - clock_state.first_ticks;
  POKE(clock_state.per_microsecond, (unsigned __int128)age * 1000 / larger(nanos - clock_state.first_nanos, 1));
  /* A reader extrapolates past the last pair, so never by much more than the span that it knows. */
  POKE(clock_state.next_calibration, ticks + smaller(4 * age, microseconds(1000000)));
  emit_clock(definitions, ticks, nanos);
}
