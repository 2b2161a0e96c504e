#include "tasks.h"
#include "call.h"
#include "emit_gen.h"
#include "sampler.h"

enum {
  SEARCHED_COUNTERS = 8,
  /* A task stands for at most one in this many of those so far, which bounds the error of the count. */
  PRECISION = 128,
  LONGEST_STRIDE = 1 << 16,
  SCHEDULING_MICROS = 2,
  /* A tick and its signal lengthen the stretch that they fall in, by up to this much before the handler and after. */
  SIGNAL_ENTRY_MICROS = 50,
  SIGNAL_RETURN_MICROS = 2,
};

/* Constructs that find no free counter share one. Their counts are still right on average. */
static struct task_counter *counter_of(struct thread *thread, const void *construct) {
  uint64_t first = hash_with(0, (uintptr_t)construct);
  for (uint32_t step = 0; step < SEARCHED_COUNTERS; step++) {
    struct task_counter *counter = &thread->task_counters[(first + step) % TASK_COUNTERS];
    if (!counter->construct) counter->construct = construct;
    if (counter->construct == construct) return counter;
  }
  return &thread->task_counters[first % TASK_COUNTERS];
}

uint32_t task_count_slowly(struct thread *thread, const void *construct) {
  struct task_counter *counter = counter_of(thread, construct);
  if (counter->to_skip) return counter->to_skip--, 0;
  uint32_t count = counter->skipped + 1;
  counter->total += count;
  /* A fixed stride could fall in step with the program's recursion. */
  uint64_t longest = smaller(counter->total / PRECISION, LONGEST_STRIDE);
  counter->to_skip = counter->skipped = longest ? hash_with(counter->total, thread->tid) % longest : 0;
  return count;
}

void task_record(struct thread *thread, uint32_t stack, uint32_t count, uint64_t length) {
  if (!thread || thread != traced_thread()) return;
  uint64_t now = event_begin(thread);
  uint64_t nanos = length ? larger(length * 1000 / larger(microseconds(1), 1), 1) : 0;
  emit_tasks_ran(&thread->events, now, stack, count, nanos);
  thread_leave(thread);
}

bool sampled_while_scheduling(const struct thread *thread, uint64_t now) {
  return thread->call.sample_due &&
         now < thread->sample_put_off + microseconds(SCHEDULING_MICROS + SIGNAL_RETURN_MICROS);
}

void record_scheduling_sample(struct thread *thread, uint64_t now, uint32_t stack) {
  thread->detail.flags |= SCHEDULING;
  sampler_record(thread, now, stack);
}

bool taskwait_drop_if_brief(struct thread *thread, uint64_t now) {
  struct status *status = thread->status;
  if (thread->call.written || status->kind != KIND_TASKWAIT) return false;
  bool sampled = unlikely(sampled_while_scheduling(thread, now));
  if (now - status->ticks > microseconds(sampled ? SIGNAL_ENTRY_MICROS : SCHEDULING_MICROS)) return false;
  if (unlikely(!has_many_brief_taskwaits(thread))) return thread->brief_taskwaits++, false;
  status->kind = 0;
  thread->call.open = false;
  if (sampled) record_scheduling_sample(thread, now, status->stack);
  return true;
}
