/* Waiting for a child is a wait on that process. */
#include "core/call.h"
#include "core/real.h"
#include "environment.h"
#include <stdio.h>
#include <stdlib.h>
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

/* These start their shell behind any wrapper's back, with `environ`. It can be swapped safely only
 * while no other thread has ever been started. */
#define WITH_PROBE_IN_ENVIRON(attempt)                                                                                 \
  ({                                                                                                                   \
    char **own_ = environ;                                                                                             \
    bool alone_ = traced_thread() && !threads_first()->next;                                                           \
    if (alone_) environ = (char **)ENVIRONMENT_FOR(true, own_);                                                        \
    __auto_type result_ = (attempt);                                                                                   \
    if (alone_) environ = own_;                                                                                        \
    result_;                                                                                                           \
  })

EXPORT int system(const char *command) {
  struct call call = CHILD_CALL(0, 0);
  call_begin(&call);
  int status = WITH_PROBE_IN_ENVIRON(REAL(system)(command));
  call_end(&call, 0);
  return status;
}

EXPORT FILE *popen(const char *command, const char *mode) { return WITH_PROBE_IN_ENVIRON(REAL(popen)(command, mode)); }

EXPORT int pclose(FILE *stream) {
  struct call call = CHILD_CALL(0, 0);
  call_begin(&call);
  int status = REAL(pclose)(stream);
  call_end(&call, 0);
  return status;
}
