#include "tool.h"
#include "callbacks.h"
#include "core/emit_gen.h"
#include "core/module.h"
#include "core/real.h"
#include "core/team.h"
#include "guest.h"
#include "runtime.h"

static bool started;

bool tool_started(void) { return PEEK(started); }

/* What omp_control_tool answers in an untraced program. */
static int answer_no_tool(void) { return CONTROL_NO_TOOL; }

static bool register_callbacks(ompt_set_callback set) {
  /* A runtime that is built without the optional callbacks reports regions, but none of their waits. */
  if (set(ON_SYNC_REGION_WAIT, probe_callbacks[ON_SYNC_REGION_WAIT]) != SET_ALWAYS) return false;
  for (int event = 0; event < OMPT_EVENTS; event++)
    if (probe_callbacks[event]) set(event, probe_callbacks[event]);
  return true;
}

static int initialize(ompt_lookup lookup, int initial_device, void *data) {
  (void)data;
  ompt_set_callback set = (ompt_set_callback)lookup("ompt_set_callback");
  bool complete = register_callbacks(set);
  struct thread *thread = followed_thread();
  if (thread) runtime_add(thread, (uintptr_t)lookup);
  if (thread && !complete) {
    THREAD_ENTER(thread);
    emit_gave_up(&thread->definitions, ticks_now(),
                 text_of("its OpenMP runtime reports no waits, so they look like work; use a libomp that is built "
                         "with LIBOMP_OMPT_OPTIONAL"));
    thread_leave(thread);
  }
  if (!guest_initialize(lookup, initial_device)) set(ON_CONTROL_TOOL, (ompt_function)answer_no_tool);
  return true;
}

static void finalize(void *data) {
  (void)data;
  guest_finalize();
}

static struct ompt_tool *start(ompt_starter other, unsigned openmp_version, const char *runtime_version) {
  static struct ompt_tool tool = {initialize, finalize, 0};
  static THREAD_LOCAL bool starting; /* The other tool may look for a next one, and find the probe. */
  image_start();
  if (starting || !image_recording()) return other ? other(openmp_version, runtime_version) : NULL;
  POKE(started, true);
  starting = true;
  guest_start(other, openmp_version, runtime_version);
  starting = false;
  return &tool;
}

static ompt_starter first_tool_from(const struct link_map *map) {
  return (ompt_starter)find_symbol(map, "ompt_start_tool", NULL);
}

ompt_starter tool_in_front(void) {
  ompt_starter first = first_tool_from(loaded_objects());
  return in_probe((uintptr_t)first) ? NULL : first;
}

struct ompt_tool *tool_start_in_front(unsigned openmp_version, const char *runtime_version) {
  return start(tool_in_front(), openmp_version, runtime_version);
}

EXPORT struct ompt_tool *ompt_start_tool(unsigned openmp_version, const char *runtime_version) {
  const struct link_map *probe = probe_link_map();
  return start(probe ? first_tool_from(probe->l_next) : NULL, openmp_version, runtime_version);
}
