/* A runtime that never starts the probe spins unseen, and its waits look like work. So the probe gets
 * in front of another tool where it can, and otherwise says in the trace what kept it out. */
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/loader.h"
#include "core/slot.h"
#include "tool.h"
#include <stdlib.h>

static bool redirected;

static const struct link_map *first_runtime(void) {
  const struct link_map *library = loaded_objects();
  while (library && !own_symbol(library, "__kmpc_fork_call")) library = library->l_next;
  return library;
}

static bool tools_are_enabled(void) {
  const char *setting = getenv("OMP_TOOL"), *enabled = "enabled";
  if (!setting || !*setting) return true;
  while (*enabled && (*setting | ('a' - 'A')) == *enabled) setting++, enabled++;
  return !*enabled && !*setting;
}

/* Returns NULL if the runtime would start the probe when it is first used. */
static const char *obstacle(const struct link_map *runtime) {
  if (!tools_are_enabled()) return "OMP_TOOL hides its OpenMP waits, so they look like work; unset OMP_TOOL";
  if (!own_symbol(runtime, "ompt_start_tool"))
    return "its OpenMP runtime has no tools interface, so its waits look like work; use a libomp with OMPT";
  /* A runtime inside the program comes first too, but passes the question on. */
  if (tool_in_front() && !redirected && runtime != loaded_objects())
    return "its own OMPT tool hides its OpenMP waits, so they look like work; load that tool by OMP_TOOL_LIBRARIES";
  return NULL;
}

static void check_reach(bool at_start) {
  static bool reported;
  struct thread *thread = reported || tool_started() ? NULL : followed_thread();
  const struct link_map *runtime = thread ? first_runtime() : NULL;
  if (!runtime) return;
  THREAD_ENTER(thread);
  if (at_start && tool_in_front()) redirected = redirect_calls(runtime, "ompt_start_tool", tool_start_in_front);
  const char *reason = obstacle(runtime);
  if (reason) emit_gave_up(&thread->definitions, ticks_now(), text_of(reason));
  reported = reason;
  thread_leave(thread);
}

__attribute__((constructor)) static void check_linked_runtime(void) {
  image_start();
  check_reach(true);
}

__attribute__((destructor)) static void check_runtime_loaded_since(void) { check_reach(false); }
