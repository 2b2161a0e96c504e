/* Records the global interpreter lock (GIL) as one lock. */
#pragma once
#include "interpreter.h"
#include <pthread.h>

/* Whether a mutex or condition is one of the four that the GIL is made of. Nothing else in _PyRuntime is either. */
static inline bool is_part_of_gil(const void *object) { return unlikely(in_range(python.runtime, (uintptr_t)object)); }

/* These go around a wait on such a condition. */
void gil_before_wait(struct thread *thread, const pthread_cond_t *condition, bool timed, const void *site);
void gil_after_wait(struct thread *thread, const pthread_cond_t *condition, bool timed);

/* Signals such a condition by calling `signal`, and returns its result. */
int gil_signal(struct thread *thread, pthread_cond_t *condition, int (*signal)(pthread_cond_t *), const void *site);
