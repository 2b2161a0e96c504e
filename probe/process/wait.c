/* Waiting for a child is a wait on that process. */
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILD_CALL(pid, options)                                                                                       \
  { KIND_CHILD, SITE, .holder = (pid) > 0 ? (pid) : 0, .timed = (options)&WNOHANG }

static void record_killed(pid_t child, int signal) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  call_before_event(thread, now);
  emit_killed(&thread->events, now, child, signal);
  thread_leave(thread);
}

static void end_reaping(struct call *call, pid_t child, int signal) {
  if (child > 0) call_end_reaping(call, 0, child);
  else if (child < 0 && errno == EINTR) call_end(call, EINTR);
  else call_discard(call);
  if (child > 0 && signal) record_killed(child, signal);
}

#define REAPING(pid, options, attempt)                                                                                 \
  struct call call = CHILD_CALL(pid, options);                                                                         \
  int own_status;                                                                                                      \
  if (!status) status = &own_status;                                                                                   \
  call_begin(&call);                                                                                                   \
  pid_t child = (attempt);                                                                                             \
  end_reaping(&call, child, child > 0 && WIFSIGNALED(*status) ? WTERMSIG(*status) : 0);                                \
  return child

EXPORT pid_t wait(int *status) { REAPING(0, 0, REAL(wait)(status)); }
EXPORT pid_t waitpid(pid_t pid, int *status, int options) {
  REAPING(pid, options, REAL(waitpid)(pid, status, options));
}
EXPORT pid_t wait3(int *status, int options, struct rusage *usage) {
  REAPING(0, options, REAL(wait3)(status, options, usage));
}

EXPORT pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage) {
  REAPING(pid, options, REAL(wait4)(pid, status, options, usage));
}

EXPORT int waitid(idtype_t type, id_t id, siginfo_t *info, int options) {
  struct call call = CHILD_CALL(type == P_PID ? (pid_t)id : 0, options);
  call_begin(&call);
  int result = REAL(waitid)(type, id, info, options);
  if (!result && !info && !(options & WNOHANG)) call_end(&call, 0);
  else if (result || !info) end_reaping(&call, result, 0);
  else
    end_reaping(&call, info->si_pid, info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED ? info->si_status : 0);
  return result;
}
