/* Waiting for a child is a wait on that process. */
#include "core/call.h"
#include "core/real.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILD_CALL(pid, options)                                                                                       \
  { KIND_CHILD, SITE, .holder = (pid) > 0 ? (pid) : 0, .timed = (options)&WNOHANG }

static void end_reaping(struct call *call, pid_t child) {
  if (child > 0) call_end_reaping(call, 0, child);
  else if (child < 0 && errno == EINTR) call_end(call, EINTR);
  else call_discard(call);
}

#define REAPING(pid, options, attempt)                                                                                 \
  struct call call = CHILD_CALL(pid, options);                                                                         \
  call_begin(&call);                                                                                                   \
  pid_t child = (attempt);                                                                                             \
  end_reaping(&call, child);                                                                                           \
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
  else end_reaping(&call, result || !info ? result : info->si_pid);
  return result;
}
