/* Events are stamped in ticks: cycles where the kernel trusts the cycle counter, else nanoseconds. */
#pragma once
#include "arch.h"

struct stream;

extern HIDDEN struct clock {
  bool cycles;
  uint64_t per_microsecond;
  uint64_t first_ticks, first_nanos;
  uint64_t next_calibration;
} clock_state;

uint64_t monotonic_nanos(void);
uint64_t cpu_nanos(void);

/* Reads any clock by a system call. It returns 0 if that fails. */
uint64_t clock_nanos(int clock);

/* Whether an address is in the kernel's code for reading the time. */
bool in_vdso(uintptr_t pc);

static inline uint64_t ticks_now(void) { return likely(clock_state.cycles) ? cycle_counter() : monotonic_nanos(); }
static inline uint64_t microseconds(uint64_t count) { return count * clock_state.per_microsecond; }

void clock_start(void);

/* Writes a pair of ticks and nanoseconds, and refines the rate. */
void clock_calibrate(struct stream *definitions);
