/* Counts and times OpenMP tasks, and tells the scheduling of tasks from waiting for them.
 *
 * A program may run millions of tasks a second. So only a construct's first tasks are all recorded; of the later ones a
 * few are picked at random, and each stands for those since the last. */
#pragma once
#include "thread.h"

uint32_t task_count_slowly(struct thread *thread, const void *construct);

/* Counts a task. If it is to be recorded, this returns how many it stands for, and else 0. */
static inline uint32_t task_count(struct thread *thread, const void *construct) {
  struct task_counter *counter = &thread->task_counters[hash_with(0, (uintptr_t)construct) % TASK_COUNTERS];
  if (unlikely(counter->construct != construct || !counter->to_skip)) return task_count_slowly(thread, construct);
  counter->to_skip--;
  return 0;
}

/* Records a task that task_count has picked. It took `length` ticks, or with 0 was not timed. */
void task_record(struct thread *thread, uint32_t stack, uint32_t count, uint64_t length);

/* A thread records its first brief taskwaits in full, so that a program with few tasks shows how they nest. */
static inline bool has_many_brief_taskwaits(const struct thread *thread) {
  enum { KEPT_TASKWAITS = 1024 };
  return thread->brief_taskwaits >= KEPT_TASKWAITS;
}

/* The rest is for code that has entered the probe, at the end of a stretch of an open wait. */

/* Closes a taskwait without any event, if it was too short to have been more than the runtime's search for a task. */
bool taskwait_drop_if_brief(struct thread *thread, uint64_t now);

/* Whether a tick came while the runtime was getting the next task. Its sample is then work. */
bool sampled_while_scheduling(const struct thread *thread, uint64_t now);
void record_scheduling_sample(struct thread *thread, uint64_t now, uint32_t stack);
