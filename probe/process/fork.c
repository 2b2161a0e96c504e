/* Making and ending processes. */
#include "fork.h"
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/notice.h"
#include "core/real.h"
#include "core/stack.h"
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

pid_t _Fork(void);

static long record_fork(long pid, uint64_t ticks, const void *site) {
  struct thread *thread = pid > 0 ? followed_thread() : NULL;
  if (!thread) return pid;
  THREAD_ENTER(thread);
  call_before_event(thread, ticks);
  emit_fork(&thread->events, ticks, pid, stack_or_site(thread, site, ticks_now()));
  thread_leave(thread);
  return pid;
}

long after_raw_fork(long pid, uint64_t ticks, const void *site) {
  if (!pid) image_start_child();
  return record_fork(pid, ticks, site);
}

/* The child starts its stream in a fork handler, which also serves daemon and forkpty. */
EXPORT pid_t fork(void) {
  image_start();
  uint64_t ticks = ticks_now();
  return (pid_t)record_fork(REAL(fork)(), ticks, SITE);
}

static pid_t fork_without_handlers(void) {
  uint64_t ticks = ticks_now();
  return (pid_t)after_raw_fork(REAL(_Fork)(), ticks, SITE);
}
EXPORT_VERSION(fork_without_handlers, _Fork, "@GLIBC_2.34");

struct clone_start {
  int (*routine)(void *);
  void *argument;
};

static int start_clone(void *state) {
  const struct clone_start *start = state;
  image_start_child();
  int status = start->routine(start->argument);
  image_exit();
  return status;
}

EXPORT int clone(int (*routine)(void *), void *stack, int flags, void *argument, ...) {
  va_list rest;
  va_start(rest, argument);
  void *parent_tid = va_arg(rest, void *), *tls = va_arg(rest, void *), *child_tid = va_arg(rest, void *);
  va_end(rest);
  /* Such a child would run beside this thread with the same thread-local state. */
  if ((flags & (CLONE_VM | CLONE_VFORK | CLONE_SETTLS)) == CLONE_VM) image_stop(ENOTSUP);
  if (flags & CLONE_THREAD)
    give_up("it starts threads by clone, whose work and waits are missing; start them by pthread_create");
  if (!routine || flags & (CLONE_VM | CLONE_SETTLS | CLONE_FILES))
    return REAL(clone)(routine, stack, flags, argument, parent_tid, tls, child_tid);
  struct clone_start start = {routine, argument};
  uint64_t ticks = ticks_now();
  return (int)record_fork(REAL(clone)(start_clone, stack, flags, &start, parent_tid, tls, child_tid), ticks, SITE);
}

EXPORT void _exit(int status) {
  image_exit();
  REAL(_exit)(status);
  __builtin_unreachable();
}

EXPORT void _Exit(int status) { _exit(status); }
