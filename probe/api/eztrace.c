/* EZTrace's calls pause and resume the process. They also reach the real library, if the program has it. */
#include "core/arch.h"
#include "core/module.h"
#include "core/real.h"
#include "functions/next.h"
#include "requests.h"

static enum { UNSTARTED, STARTED, STOPPED } state;

void serve_eztrace(enum request request) {
  switch (request) {
  case REQUEST_EZTRACE_START:
  case REQUEST_EZTRACE_SILENT_START:
    if (__atomic_exchange_n(&state, STARTED, __ATOMIC_RELAXED) != STARTED)
      pause_process(request == REQUEST_EZTRACE_SILENT_START);
    return;
  case REQUEST_EZTRACE_STOP: return POKE(state, STOPPED), pause_process(true);
  case REQUEST_EZTRACE_PAUSE: return pause_process(true);
  case REQUEST_EZTRACE_RESUME: return pause_process(PEEK(state) == STOPPED);
  default: return;
  }
}

/* The library starts and stops itself through these names, which must not undo `--paused`. */
static bool from_eztrace(const void *site) {
  struct thread *thread = followed_thread();
  struct module module;
  if (!thread) return false;
  THREAD_ENTER(thread);
  bool found = module_find(thread, (uintptr_t)site, &module) == MODULE_FOUND;
  thread_leave(thread);
  return found && contains(module.name, "libeztrace-");
}

static void pass_on(enum request request, void (*real)(void), const void *site) {
  bool stopping = request == REQUEST_EZTRACE_STOP || request == REQUEST_EZTRACE_PAUSE;
  image_start();
  bool programs = !in_probe((uintptr_t)site) && !from_eztrace(site);
  /* The library's own work is left out where possible. */
  if (programs && stopping) serve_eztrace(request);
  if (real) real();
  if (programs && !stopping) serve_eztrace(request);
}

#define EZTRACE_CALL(name, request)                                                                                    \
  EXPORT void name(void);                                                                                              \
  void name(void) { pass_on(request, NEXT_OR_NULL(name), SITE); }

EZTRACE_CALL(eztrace_start, REQUEST_EZTRACE_START)
EZTRACE_CALL(eztrace_start_, REQUEST_EZTRACE_START)
EZTRACE_CALL(eztrace_silent_start, REQUEST_EZTRACE_SILENT_START)
EZTRACE_CALL(eztrace_stop, REQUEST_EZTRACE_STOP)
EZTRACE_CALL(eztrace_stop_, REQUEST_EZTRACE_STOP)
EZTRACE_CALL(eztrace_pause, REQUEST_EZTRACE_PAUSE)
EZTRACE_CALL(eztrace_resume, REQUEST_EZTRACE_RESUME)

/* holdup's trace goes where its `-o` says. */
EXPORT void eztrace_set_filename(char *name);
void eztrace_set_filename(char *name) {
  void (*real)(char *) = NEXT_OR_NULL(eztrace_set_filename);
  if (real) real(name);
}
