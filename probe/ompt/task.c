#include "task.h"
#include "core/clock.h"
#include "core/tasks.h"
#include "runtime.h"

enum { TIMED_TASKS = 256 };

/* The picked tasks that have not ended, by their addresses. A task's own data word is left to the user's tool. */
static struct timed_task {
  const void *task;
  uint64_t generation, began;
  uint32_t stack, count;
} timed[TIMED_TASKS];

static struct timed_task *slot_of_task(const void *task) { return &timed[hash_with(0, (uintptr_t)task) % TIMED_TASKS]; }

void task_created(struct thread *thread, const void *task, const void *construct) {
  uint32_t count = task_count(thread, construct);
  if (likely(!count) || is_paused(thread)) return;
  uint32_t stack = construct_stack_or_here(thread, construct);
  struct timed_task *slot = slot_of_task(task);
  /* No other thread can run the task before this callback has returned. */
  if (__sync_bool_compare_and_swap(&slot->task, NULL, task)) {
    slot->generation = PEEK(image.generation);
    slot->began = 0;
    slot->stack = stack;
    slot->count = count;
  } else {
    task_record(thread, stack, count, 0);
  }
}

void task_switched(struct thread *thread, const void *from, const void *to, bool suspended) {
  struct timed_task *slot = slot_of_task(from);
  if (unlikely(PEEK(slot->task) == from) && from && !suspended) {
    uint64_t length = slot->began ? ticks_now() - slot->began : 0;
    if (slot->generation == PEEK(image.generation)) task_record(thread, slot->stack, slot->count, length);
    __atomic_store_n(&slot->task, NULL, __ATOMIC_RELEASE);
  }
  slot = slot_of_task(to);
  if (unlikely(PEEK(slot->task) == to) && to && !slot->began) slot->began = ticks_now();
}
