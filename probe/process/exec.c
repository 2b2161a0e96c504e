/* Running other programs. Each is announced, so that one which leaves no stream is noticed. */
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "core/sampler.h"
#include "core/system.h"
#include "counters/counters.h"
#include "environment.h"
#include <linux/limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <unistd.h>

int execveat(int, const char *, char *const[], char *const[], int);

/* A vfork child writes into the stream of its parent's thread, which sleeps meanwhile. A NULL path says
 * that the exec failed. */
static void announce(uint64_t ticks, pid_t pid, const char *path) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  call_before_event(thread, ticks);
  if (path && pid == image.pid) counters_sum_up(thread, ticks);
  if (path) emit_exec(&thread->events, ticks, pid, (struct text){path, smaller(text_of(path).size, PATH_MAX)});
  else emit_exec_failed(&thread->events, ticks, pid);
  thread_leave(thread);
}

static void before_exec(const char *path) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  if (image_is_mine()) sampler_pause(thread); /* The new program has no handler yet. */
  announce(ticks_now(), (pid_t)KERNEL(getpid, 0), word_is_readable((uintptr_t)path & -sizeof(long)) ? path : "");
}

static int after_exec(int result) {
  struct thread *thread = followed_thread();
  if (!thread) return result;
  announce(ticks_now(), (pid_t)KERNEL(getpid, 0), NULL);
  if (image_is_mine()) sampler_resume(thread);
  return result;
}

static int run(const char *program, char *const arguments[], char *const environment[], bool search) {
  environment = ENVIRONMENT_FOR(will_load_probe(program, search), environment);
  before_exec(program);
  return after_exec((search ? REAL(execvpe) : REAL(execve))(program, arguments, environment));
}

EXPORT int execve(const char *path, char *const arguments[], char *const environment[]) {
  return run(path, arguments, environment, false);
}
EXPORT int execvpe(const char *file, char *const arguments[], char *const environment[]) {
  return run(file, arguments, environment, true);
}
EXPORT int execv(const char *path, char *const arguments[]) { return run(path, arguments, environ, false); }
EXPORT int execvp(const char *file, char *const arguments[]) { return run(file, arguments, environ, true); }

static int run_list(const char *program, const char *first, va_list rest, bool search, bool has_environment) {
  va_list again;
  va_copy(again, rest);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(again, char *)) count++;
  va_end(again);
  char *arguments[count];
  arguments[0] = (char *)first;
  for (size_t i = 1; i < count; i++) arguments[i] = va_arg(rest, char *);
  return run(program, arguments, has_environment ? va_arg(rest, char **) : environ, search);
}

/* Under another name, as the header's promise that `first` is never NULL is one that programs break. */
#define EXEC_LIST(name, search, has_environment)                                                                       \
  EXPORT int wrap_##name(const char *program, const char *first, ...) __asm__(#name);                                  \
  int wrap_##name(const char *program, const char *first, ...) {                                                       \
    va_list rest;                                                                                                      \
    va_start(rest, first);                                                                                             \
    int result = run_list(program, first, rest, search, has_environment);                                              \
    va_end(rest);                                                                                                      \
    return result;                                                                                                     \
  }
EXEC_LIST(execl, false, false)
EXEC_LIST(execlp, true, false)
EXEC_LIST(execle, false, true)

/* The path of what a descriptor and a name lead to. */
struct descriptor_path {
  char text[256];
};

static struct descriptor_path path_at(int fd, const char *name) {
  struct descriptor_path path;
  struct builder out = builder_on(path.text, sizeof path.text);
  if (*name != '/' && fd != AT_FDCWD) {
    append(&out, "/proc/self/fd/");
    append_number(&out, (unsigned)fd, 10);
    if (*name) append(&out, "/");
  }
  append(&out, name);
  return path;
}

EXPORT int fexecve(int fd, char *const arguments[], char *const environment[]) {
  struct descriptor_path path = path_at(fd, "");
  environment = ENVIRONMENT_FOR(will_load_probe(path.text, false), environment);
  before_exec(path.text);
  return after_exec(REAL(fexecve)(fd, arguments, environment));
}

static int exec_at(int fd, const char *name, char *const arguments[], char *const environment[], int flags) {
  struct descriptor_path path = path_at(fd, name ? name : "");
  environment = ENVIRONMENT_FOR(will_load_probe(path.text, false), environment);
  before_exec(path.text);
  return after_exec(REAL(execveat)(fd, name, arguments, environment, flags));
}
EXPORT_VERSION(exec_at, execveat, "@GLIBC_2.34");

#define SPAWN_PARAMETERS                                                                                               \
  pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,     \
      char *const arguments[], char *const environment[]

static int spawn(SPAWN_PARAMETERS, __typeof__(&posix_spawn) real, bool search) {
  pid_t child = 0;
  uint64_t ticks = ticks_now();
  environment = ENVIRONMENT_FOR(will_load_probe(program, search), environment);
  int result = real(pid ? pid : &child, program, actions, attributes, arguments, environment);
  if (!result) announce(ticks, pid ? *pid : child, program);
  return result;
}

/* The old version runs a script that has no #! line. */
#define SPAWN(function, name, search, at, version)                                                                     \
  static int function(SPAWN_PARAMETERS) {                                                                              \
    return spawn(pid, program, actions, attributes, arguments, environment, REAL_VERSION(name, version), search);      \
  }                                                                                                                    \
  EXPORT_VERSION(function, name, at version)
#ifdef HAS_EARLY_GLIBC
SPAWN(old_spawn, posix_spawn, false, "@", GLIBC_FIRST);
SPAWN(old_spawnp, posix_spawnp, true, "@", GLIBC_FIRST);
SPAWN(new_spawn, posix_spawn, false, "@@", "GLIBC_2.15");
SPAWN(new_spawnp, posix_spawnp, true, "@@", "GLIBC_2.15");
#else
SPAWN(new_spawn, posix_spawn, false, "@@", GLIBC_FIRST);
SPAWN(new_spawnp, posix_spawnp, true, "@@", GLIBC_FIRST);
#endif

/* Since glibc 2.39, a child can be known by a descriptor instead. The signature is otherwise the same. */
static int spawn_for_descriptor(SPAWN_PARAMETERS, __typeof__(&posix_spawn) real, bool search) {
  uint64_t ticks = ticks_now();
  environment = ENVIRONMENT_FOR(will_load_probe(program, search), environment);
  int result = real(pid, program, actions, attributes, arguments, environment), saved_errno = errno;
  pid_t child = !result && pid && image_recording() ? REAL_AS(pid_t(*)(int), pidfd_getpid, NULL)(*pid) : 0;
  if (child > 0) announce(ticks, child, program);
  errno = saved_errno;
  return result;
}

#define SPAWN_FOR_DESCRIPTOR(name, search)                                                                             \
  static int wrap_##name(SPAWN_PARAMETERS) {                                                                           \
    return spawn_for_descriptor(pid, program, actions, attributes, arguments, environment,                             \
                                REAL_AS(__typeof__(&posix_spawn), name, NULL), search);                                \
  }                                                                                                                    \
  EXPORT_VERSION(wrap_##name, name, "@GLIBC_2.39")
SPAWN_FOR_DESCRIPTOR(pidfd_spawn, false);
SPAWN_FOR_DESCRIPTOR(pidfd_spawnp, true);
