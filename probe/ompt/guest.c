#include "guest.h"
#include "callbacks.h"
#include "core/real.h"
#include "core/text.h"
#include <dlfcn.h>
#include <linux/limits.h>
#include <stdlib.h>

typedef int (*ompt_get_callback)(int event, ompt_function *callback);

ompt_function guest_callbacks[OMPT_EVENTS];

static struct ompt_tool *guest;
static ompt_lookup runtime_lookup;

/* Before glibc 2.34 these are in libdl, which the runtime needs and the probe does not link. */
#define LOADER(name) ((__typeof__(&(name)))find_symbol(loaded_objects(), #name, NULL))

static struct ompt_tool *start_library(const char *path, unsigned openmp_version, const char *runtime_version) {
  void *library = LOADER(dlopen) ? LOADER(dlopen)(path, RTLD_LAZY) : NULL;
  if (!library) return NULL;
  ompt_starter start = (ompt_starter)LOADER(dlsym)(library, "ompt_start_tool");
  struct ompt_tool *tool = start ? start(openmp_version, runtime_version) : NULL;
  if (!tool) LOADER(dlclose)(library);
  return tool;
}

void guest_start(ompt_starter loaded, unsigned openmp_version, const char *runtime_version) {
  static char path[PATH_MAX];
  struct ompt_tool *tool = loaded ? loaded(openmp_version, runtime_version) : NULL;
  for (const char *list = getenv("OMP_TOOL_LIBRARIES"); !tool && list && *list;) {
    struct text name = {list, 0};
    while (list[name.size] && list[name.size] != ':') name.size++;
    list += name.size + (list[name.size] == ':');
    struct builder copy = builder_on(path, sizeof path);
    append_text(&copy, name);
    if (name.size) tool = start_library(path, openmp_version, runtime_version);
  }
  guest = tool;
}

static bool is_known(int event) { return event >= 0 && event < OMPT_EVENTS; }
static bool is_shared(int event) { return is_known(event) && probe_callbacks[event]; }

static int set_callback(int event, ompt_function callback) {
  if (is_known(event)) POKE(guest_callbacks[event], callback);
  ompt_set_callback set = (ompt_set_callback)runtime_lookup("ompt_set_callback");
  return set(event, is_shared(event) ? probe_callbacks[event] : callback);
}

static int get_callback(int event, ompt_function *callback) {
  if (!is_shared(event)) return ((ompt_get_callback)runtime_lookup("ompt_get_callback"))(event, callback);
  if (!guest_callbacks[event]) return false;
  *callback = guest_callbacks[event];
  return true;
}

static ompt_function guest_lookup(const char *name) {
  if (same_string(name, "ompt_set_callback")) return (ompt_function)set_callback;
  if (same_string(name, "ompt_get_callback")) return (ompt_function)get_callback;
  return runtime_lookup(name);
}

bool guest_initialize(ompt_lookup lookup, int initial_device) {
  if (!guest) return false;
  runtime_lookup = lookup;
  if (guest->initialize(guest_lookup, initial_device, &guest->data)) return true;
  for (int event = 0; event < OMPT_EVENTS; event++)
    if (guest_callbacks[event]) set_callback(event, NULL);
  guest = NULL;
  return false;
}

void guest_finalize(void) {
  if (guest && guest->finalize) guest->finalize(&guest->data);
  guest = NULL;
  for (int event = 0; event < OMPT_EVENTS; event++) POKE(guest_callbacks[event], NULL);
}
