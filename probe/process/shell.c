/* system and popen start their shell behind any wrapper's back, with `environ`. */
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "environment.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void record_untraced_shell(void) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  emit_gave_up(&thread->definitions, ticks_now(),
               text_of("it ran a shell by system or popen, which the probe could not follow; keep LD_PRELOAD and "
                       "HOLDUP_TRACE in its environment"));
  thread_leave(thread);
}

/* `environ` can be swapped safely only while no other thread has ever been started. */
static bool may_swap_environ(void) { return threads_first() && !threads_first()->next; }

static char **environ_for_shell(char **own, void *room) {
  bool loads_probe = will_load_probe("/bin/sh", false);
  char **given = may_swap_environ() ? (char **)environment_for(loads_probe, own, room) : own;
  if (!loads_probe || !environment_has_probe(given)) record_untraced_shell();
  return given;
}

#define WITH_SHELL_ENVIRON(attempt)                                                                                    \
  ({                                                                                                                   \
    char **own_ = environ, **given_ = environ_for_shell(own_, __builtin_alloca(environment_room(own_)));               \
    if (given_ != own_) environ = given_;                                                                              \
    __auto_type result_ = (attempt);                                                                                   \
    if (given_ != own_) environ = own_;                                                                                \
    result_;                                                                                                           \
  })

EXPORT int system(const char *command) {
  struct call call = {.kind = KIND_CHILD, .site = SITE};
  call_begin(&call);
  int status = WITH_SHELL_ENVIRON(REAL(system)(command));
  call_end(&call, 0);
  return status;
}

EXPORT FILE *popen(const char *command, const char *mode) { return WITH_SHELL_ENVIRON(REAL(popen)(command, mode)); }

EXPORT int pclose(FILE *stream) {
  struct call call = {.kind = KIND_CHILD, .site = SITE};
  call_begin(&call);
  int status = REAL(pclose)(stream);
  call_end(&call, 0);
  return status;
}
