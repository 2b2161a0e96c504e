/* system, popen and wordexp start their shell behind any wrapper's back, with `environ`. */
#include "channel/use.h"
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "environment.h"
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

static void record_untraced_shell(bool could_load_probe) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  emit_gave_up(&thread->definitions, ticks_now(),
               text_of(could_load_probe ? "it ran a shell by system or popen, which the probe could not follow; keep "
                                          "LD_PRELOAD and HOLDUP_TRACE in its environment"
                                        : "it ran a shell by system or popen, which could not load the probe after a "
                                          "change of user or root; start the program as that user"));
  thread_leave(thread);
}

/* `environ` can be swapped safely only while no other thread has ever been started. Once the recording has
 * stopped, that is not known. */
static bool may_swap_environ(void) { return image_recording() && threads_first() && !threads_first()->next; }

static char **preload_entry(char **environment) {
  for (; environment && *environment; environment++)
    if (after_prefix(*environment, "LD_PRELOAD=")) return environment;
  return NULL;
}

/* One entry can be replaced under other threads' eyes, if both strings last. So the probe leaves LD_PRELOAD for as long
 * as a shell cannot load it. Threads that do this at once store the same bytes. */
static void set_preload_in_place(bool loads_probe, char **own, void *room) {
  static char without_probe[4 * PATH_MAX], *with_probe;
  char **entry = preload_entry(own);
  if (!entry) return;
  if (loads_probe) return (void)__sync_bool_compare_and_swap(entry, without_probe, PEEK(with_probe));
  char *present = PEEK(*entry), **wanted = preload_entry((char **)environment_for(false, own, room));
  if (!wanted || !*wanted || *wanted == present || present == without_probe) return;
  size_t size = text_of(*wanted).size + 1;
  if (size > sizeof without_probe) return;
  for (size_t i = 0; i < size; i++) without_probe[i] = (*wanted)[i];
  POKE(with_probe, present);
  __sync_bool_compare_and_swap(entry, present, without_probe);
}

static char **environ_for_shell(char **own, void *room) {
  bool loads_probe = will_load_probe("/bin/sh", false);
  char **given = own;
  if (may_swap_environ()) given = (char **)environment_for(loads_probe, own, room);
  else set_preload_in_place(loads_probe, own, room);
  if (!loads_probe || !environment_has_probe(given)) record_untraced_shell(loads_probe);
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

EXPORT int wordexp(const char *words, wordexp_t *result, int flags) {
  bool has_command = !(flags & WRDE_NOCMD) && (contains(words, "$(") || contains(words, "`"));
  return has_command ? WITH_SHELL_ENVIRON(REAL(wordexp)(words, result, flags)) : REAL(wordexp)(words, result, flags);
}

EXPORT int pclose(FILE *stream) {
  struct call call = {.kind = KIND_CHILD, .site = SITE};
  int fd = stream ? stream->_fileno : -1;
  if (stream) descriptor_closing(&(struct releaser){followed_thread(), NULL, SITE}, fd);
  call_begin(&call);
  int status = REAL(pclose)(stream);
  descriptor_forget(fd);
  call_end(&call, 0);
  return status;
}
