#include "own.h"
#include "core/clock.h"
#include "core/sampler.h"

const struct link_map *own_library;

static struct own_thread {
  pid_t process; /* that has taken this place; a forked child finds its parent's */
  pid_t tid;
  void *(*routine)(void *);
  void *argument;
  uint64_t final_nanos;
} threads[MOST_OWN_THREADS];

static void *run(void *state) {
  struct own_thread *thread = state;
  thread_ignore();
  sampler_claim_signal();
  POKE(thread->tid, (pid_t)KERNEL(gettid, 0));
  void *result = thread->routine(thread->argument);
  POKE(thread->final_nanos, cpu_nanos());
  return result;
}

bool own_thread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument,
                       int *result) {
  for (struct own_thread *thread = threads; thread < threads + COUNT(threads); thread++) {
    pid_t process = PEEK(thread->process);
    if (process == image.pid || !__sync_bool_compare_and_swap(&thread->process, process, image.pid)) continue;
    *thread = (struct own_thread){image.pid, 0, routine, argument, 0};
    *result = REAL(pthread_create)(handle, attributes, run, thread);
    return true;
  }
  return false;
}

pid_t own_thread_tid(size_t index) {
  const struct own_thread *thread = &threads[index];
  return PEEK(thread->process) == image.pid && !PEEK(thread->final_nanos) ? PEEK(thread->tid) : 0;
}

bool is_own_thread(pid_t tid) {
  for (size_t i = 0; i < COUNT(threads); i++)
    if (PEEK(threads[i].process) == image.pid && PEEK(threads[i].tid) == tid) return true;
  return false;
}

uint64_t own_threads_ended_nanos(void) {
  uint64_t nanos = 0;
  for (size_t i = 0; i < COUNT(threads); i++)
    if (PEEK(threads[i].process) == image.pid) nanos += PEEK(threads[i].final_nanos);
  return nanos;
}
