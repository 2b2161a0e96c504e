/* What a sample's stack does not say: whether the thread was in the kernel or in a wrapper, and its page faults. */
#pragma once
#include "arch.h"
#include <sys/resource.h>

struct thread;

enum sample_flag { IN_WRAPPER = 1, IN_SYSTEM_CALL = 2, SCHEDULING = 4 };

struct sample_detail {
  uint64_t user, system; /* the thread's times at the last tick, in nanoseconds */
  uint64_t faults, peak_kib;
  /* These describe the last tick, whose sample may be recorded a little later. */
  uint32_t flags, kernel_percent;
};

void sample_detail_start(struct thread *thread);

/* Must be called at every tick, also at those that leave no sample. */
void sample_detail_read(struct thread *thread, const ucontext_t *context);

/* Writes the event that goes before a sample, unless it would say nothing. */
void sample_detail_record(struct thread *thread, uint64_t ticks, const struct rusage *usage);
