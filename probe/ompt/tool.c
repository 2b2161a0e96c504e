#include "tool.h"
#include "callbacks.h"
#include "core/loader.h"
#include "core/module.h"
#include "core/notice.h"
#include "core/real.h"
#include "core/team.h"
#include "guest.h"
#include "restart.h"
#include "runtime.h"

static bool started;

bool tool_started(void) { return PEEK(started); }

/* `data` is the tool's own word, in which the probe keeps the runtime's lookup function. */
static int initialize(ompt_lookup lookup, int initial_device, void *data) {
  ompt_set_callback set = (ompt_set_callback)lookup("ompt_set_callback");
  bool complete = callbacks_register(set);
  struct thread *thread = followed_thread();
  if (thread) runtime_add(thread, (uintptr_t)lookup);
  if (!complete)
    give_up("its OpenMP runtime reports no waits, so they look like work; use a libomp that is built with "
            "LIBOMP_OMPT_OPTIONAL");
  if (!guest_initialize(lookup, initial_device)) callbacks_refuse_control(set);
  *(ompt_lookup *)data = complete ? lookup : NULL;
  return true;
}

static void finalize(void *data) {
  guest_finalize();
  if (*(ompt_lookup *)data && image_recording()) restart_watch(*(ompt_lookup *)data);
}

static struct ompt_tool *start(ompt_starter other, unsigned openmp_version, const char *runtime_version) {
  static struct ompt_tool tools[MAX_RUNTIMES];
  static uint32_t starts;
  static THREAD_LOCAL bool starting; /* The other tool may look for a next one, and find the probe. */
  image_start();
  if (starting || !image_recording()) return other ? other(openmp_version, runtime_version) : NULL;
  POKE(started, true);
  starting = true;
  guest_start(other, openmp_version, runtime_version);
  starting = false;
  struct ompt_tool *tool = &tools[__atomic_fetch_add(&starts, 1, __ATOMIC_RELAXED) % MAX_RUNTIMES];
  *tool = (struct ompt_tool){.initialize = initialize, .finalize = finalize};
  return tool;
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

struct ompt_tool *tool_start_behind(unsigned openmp_version, const char *runtime_version) {
  ompt_starter other = NULL;
  /* The version's text is a constant of the runtime's. Another runtime would only ask the probe again. */
  for (const struct link_map *map = object_at(runtime_version)->l_next; map && !other; map = map->l_next)
    if (map != probe_link_map() && !is_libomp(map)) other = (ompt_starter)own_symbol(map, "ompt_start_tool");
  return start(other, openmp_version, runtime_version);
}

EXPORT struct ompt_tool *ompt_start_tool(unsigned openmp_version, const char *runtime_version) {
  const struct link_map *probe = probe_link_map();
  return start(probe ? first_tool_from(probe->l_next) : NULL, openmp_version, runtime_version);
}
