/* Gets the probe started as the tool of each libomp that is loaded. A runtime that never starts it spins unseen, and
 * its waits look like work. So the probe gets in front of another tool, and otherwise says what kept it out.
 *
 * libomp calls ompt_start_tool, and has a definition of its own that asks dlsym for the next one. Where the loader
 * binds that call, preloading is enough. It does not if the runtime is linked with -Bsymbolic-functions, as Ubuntu's
 * is, or is opened with RTLD_DEEPBIND. So the probe also answers that question to dlsym. */
#include "core/dynamic.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/notice.h"
#include "core/slot.h"
#include "runtime.h"
#include "tool.h"
#include <dlfcn.h>
#include <stdlib.h>

#ifndef HOLDUP_STATIC

static bool tools_are_enabled(void) {
  const char *setting = getenv("OMP_TOOL"), *enabled = "enabled";
  if (!setting || !*setting) return true;
  while (*enabled && (*setting | ('a' - 'A')) == *enabled) setting++, enabled++;
  return !*enabled && !*setting;
}

/* dlsym goes by its return address, so any other question must reach it by a jump. */
static void *dlsym_for_runtime(void *handle, const char *name) {
  if (handle == RTLD_NEXT && same_string(name, "ompt_start_tool")) return tool_start_behind;
  return REAL(dlsym)(handle, name);
}

/* Returns what keeps the probe out, or NULL. */
static const char *attach(const struct link_map *runtime) {
  if (!own_symbol(runtime, "ompt_start_tool"))
    return "its OpenMP runtime has no tools interface, so its waits look like work; use a libomp with OMPT";
  /* A runtime inside the program comes before the probe, so the next definition is the probe's. */
  if (runtime == loaded_objects()) return NULL;
  bool attached = redirect_calls(runtime, "dlsym", dlsym_for_runtime);
  if (!tool_in_front()) attached |= import_slot(runtime, "ompt_start_tool") != NULL;
  else if (import_slot(runtime, "ompt_start_tool"))
    attached = redirect_calls(runtime, "ompt_start_tool", tool_start_in_front);
  return attached ? NULL
                  : "its OpenMP runtime does not ask for holdup as its tool, so its waits look like work; "
                    "use LLVM's libomp";
}

static bool has_runtime;

static void attach_to_runtimes(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    if (!is_libomp(map)) continue;
    image_start();
    if (!image_recording()) return;
    has_runtime = true;
    const char *reason = attach(map);
    if (reason) give_up(reason);
  }
}
ON_LOAD(LOAD_REFERENCES, attach_to_runtimes);

/* The program may set the variable at any time before it first uses the runtime. */
static void check_setting(void) {
  static bool reported;
  if (!has_runtime || reported || tool_started() || tools_are_enabled()) return;
  give_up("OMP_TOOL hides its OpenMP waits, so they look like work; unset OMP_TOOL");
  reported = true;
}

static void check_setting_at_load(const struct load *load) { (void)load, check_setting(); }
ON_LOAD(LOAD_REMAINDER, check_setting_at_load);

__attribute__((destructor)) static void check_setting_at_exit(void) { check_setting(); }

#endif
