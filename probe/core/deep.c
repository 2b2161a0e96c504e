/* A deep-bound library would call libc past the probe, and its threads and locks would be missing. So its imports are
 * pointed at the wrappers, wherever a wrapper goes on to the very function that the loader chose. */
#include "deep.h"
#include "dynamic.h"
#include "loading.h"
#include "notice.h"
#include "slot.h"

#ifndef HOLDUP_STATIC

/* Nothing public says how a library was opened, and a lazy slot is empty until its first call. But the start-up files
 * make each library import this function, which is never bound lazily. It is wrapped only to see where that leads. */
#define TELLTALE "__cxa_finalize"
// NOLINTNEXTLINE(bugprone-reserved-identifier): it is libc's name
EXPORT void __cxa_finalize(void *module) { REAL(__cxa_finalize)(module); }

bool is_deep_bound(const struct link_map *map) {
  const uintptr_t *slot = import_slot(map, TELLTALE);
  return slot && unwrapped((void *)*slot) == REAL(__cxa_finalize);
}

/* The probe, or the library of --memory. */
static bool has_wrappers(const struct link_map *map) {
  return map == probe_link_map() || goes_by(map, "libholdup-memory.so");
}

/* The first wrapper of a function in the loader's list, or NULL. `behind` is where a call of it ends up. */
static const void *wrapper_of(const char *name, const char *version, const struct link_map *const *libraries,
                              const void **behind) {
  for (; *libraries; libraries++) {
    const void *wrapper = exported_address(*libraries, name, version);
    if (!wrapper && !version) wrapper = exported_address(*libraries, name, OLDEST_VERSION);
    if (!wrapper) wrapper = exported_address(*libraries, name, UNSEEN_VERSION);
    if (!wrapper) continue;
    const struct link_map *next = (*libraries)->l_next;
    while (next && (has_wrappers(next) || !exported_address(next, name, version))) next = next->l_next;
    *behind = find_symbol(next, name, version);
    return wrapper;
  }
  return NULL;
}

/* Returns the name of a function whose calls stay unseen, or NULL. */
static const char *rebind(const struct link_map *map, const struct group *group) {
  const struct link_map *libraries[3] = {0}; /* that have wrappers; it ends with NULL */
  size_t count = 0;
  for (const struct link_map *other = loaded_objects(); other && count < COUNT(libraries) - 1; other = other->l_next)
    if (has_wrappers(other)) libraries[count++] = other;
  const char *missed = NULL;
  for (struct import import = {.map = map}; next_import(&import);) {
    if (import.symbol->st_shndx != SHN_UNDEF || in_probe((uintptr_t)unwrapped((void *)*import.slot))) continue;
    const char *version = import_version(&import);
    const void *behind = NULL, *wrapper = wrapper_of(import.name, version, libraries, &behind);
    const struct link_map *owner = wrapper ? group_owner(group, import.name, version) : NULL;
    if (!owner || same_string(import.name, TELLTALE)) continue;
    if (behind != find_symbol(owner, import.name, version) || !slot_store(import.slot, (uintptr_t)wrapper))
      missed = import.name;
  }
  return missed;
}

static void report_missed(const char *function) {
  static bool reported;
  if (reported) return;
  reported = true;
  char text[256];
  struct builder out = builder_on(text, sizeof text);
  append(&out, "a library that it opened with RTLD_DEEPBIND calls another ");
  append(&out, function);
  append(&out, " than the program does, so those calls are not seen; open it without that flag");
  give_up(text);
}

static void rebind_deep_libraries(const struct load *load) {
  static struct group group;
  for (const struct link_map *map = load->at_start ? NULL : load->first; map; map = map->l_next) {
    if (!is_deep_bound(map)) continue;
    image_start();
    if (!image_recording()) return;
    group_find(&group, root_of(map));
    const char *missed = rebind(map, &group);
    if (missed) report_missed(missed);
  }
}
ON_LOAD(LOAD_REMAINDER, rebind_deep_libraries);

#endif
