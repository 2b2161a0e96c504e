/* The ways to start a process. Each child ends up in `child_work`. */
#include "cases.h"
#include <sched.h>
#include <spawn.h>

static sem_t never;
static char *again[] = {"children", "child_work", NULL}, *nothing[] = {NULL};

CASE(child_work) { sem_timedwait(&never, &(struct timespec){0}); }

static const char *self(void) { return arguments[-2]; }
static int cloned(void *unused) { return (void)unused, child_work(), 0; }

static const char *command(void) {
  static char line[4096];
  snprintf(line, sizeof line, "exec '%s' child_work", self());
  return line;
}

#define FORK(name, start, in_child)                                                                                    \
  CASE(name) {                                                                                                         \
    pid_t child = start;                                                                                               \
    if (!child) in_child, _exit(0);                                                                                    \
    reap(child);                                                                                                       \
  }

FORK(by_fork, fork(), child_work())
FORK(by_bare_fork, _Fork(), child_work())
#ifdef SYS_fork
FORK(by_system_call, syscall(SYS_fork), child_work())
#else
FORK(by_system_call, syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0), child_work())
#endif
FORK(by_exec, fork(), (execl("/absent", "absent", NULL), execv(self(), again)))
FORK(by_vfork, vfork(), execve(self(), again, nothing))
FORK(by_fexecve, fork(), fexecve(open(self(), O_RDONLY), again, nothing))
FORK(by_search, fork(), (clearenv(), execlp("env", "env", "-i", self(), "child_work", NULL)))
FORK(by_daemon, fork(), (CHECK(!daemon(0, 1)), child_work()))
FORK(run_program, fork(), execv(arguments[0], arguments))

CASE(by_clone) {
  static char stack[64 << 10];
  reap(clone(cloned, stack + sizeof stack, SIGCHLD, NULL));
}

CASE(by_spawn) {
  pid_t child;
  CHECK(posix_spawn(&child, "/absent", NULL, NULL, again, nothing) == ENOENT);
  CHECK(!posix_spawn(&child, self(), NULL, NULL, again, nothing));
  reap(child);
}

#if __GLIBC_PREREQ(2, 39)
CASE(by_pidfd_spawn) {
  int handle;
  siginfo_t info;
  CHECK(!pidfd_spawn(&handle, self(), NULL, NULL, again, nothing) && !waitid(P_PIDFD, handle, &info, WEXITED));
  CHECK(!pidfd_spawnp(&handle, self(), NULL, NULL, again, nothing) && !waitid(P_PIDFD, handle, &info, WEXITED));
}
#endif

CASE(by_system) { CHECK(!clearenv() && !system(command()) && !environ); }
CASE(by_popen) { CHECK(!clearenv() && !pclose(popen(command(), "r"))); }

THREAD(bystander) {}

CASE(shell_out_of_reach) {
  pthread_join(start(bystander), NULL);
  CHECK(!clearenv() && !system("true"));
}

CASE(wait_forms) {
  siginfo_t info;
  if (!fork()) _exit(0);
  CHECK(wait(NULL) > 0);
  pid_t child = fork();
  while (!child) nap();
  await_asleep(child);
  CHECK(!waitpid(child, NULL, WNOHANG));
  kill(child, SIGKILL);
  CHECK(!waitid(P_PID, child, &info, WEXITED));
  CHECK(wait(NULL) < 0 && errno == ECHILD);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

THREAD(contender) {
  for (;;) pthread_mutex_lock(&lock), child_work(), pthread_mutex_unlock(&lock), nap();
}

CASE(fork_among_threads) {
  start(contender), start(contender);
  for (int i = 0; i < 30; i++) by_fork();
}
