/* Samples each thread's stack as it uses the CPU. */
#pragma once
#include "thread.h"

enum { NO_TIMER = -1, SAMPLING_SIGNAL = 33 };

/* Takes the signal's handler, or takes it back: glibc sets its own when the first thread is created. */
void sampler_claim_signal(void);

/* Stands in for rt_sigaction on the sampling signal. */
void sampler_set_other_handler(const void *action, void *previous);

void sampler_start(struct thread *thread);
void sampler_stop(struct thread *thread);
void sampler_pause(struct thread *thread);
void sampler_resume(struct thread *thread);

/* The calling thread's CPU clock, without what it has used in pauses. */
uint64_t recorded_cpu(struct thread *thread);

void sampler_record(struct thread *thread, uint64_t ticks, uint32_t stack);
