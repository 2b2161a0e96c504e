/* A file that is not the system's may be gone before the run ends: Java unpacks a library, loads it and deletes it.
 * So each is opened as it is loaded, and handed over to the recorder. */
#include "module_file.h"
#include "area.h"
#include "handover.h"
#include "loading.h"
#include "system.h"
#include <sys/stat.h>

enum { REMEMBERED_VERSIONS = 64 };

static const char own_executable[] = "/proc/self/exe";

/* The versions of the latest libraries without a build id, as they were when loaded. */
static struct {
  uint64_t key;
  struct file_version version;
} loaded[REMEMBERED_VERSIONS];
static uint32_t load_count;

static uint64_t key_of(const struct module *module) { return fnv1a(module->name) ^ module->bias; }

static bool has_build_id(const struct module *module) { return module_note(module, "GNU", NT_GNU_BUILD_ID).size; }

/* A file that is gone gets a size that no ELF file has, so that a later one of its name is not taken for it. */
static NOINLINE struct file_version version_at(const char *path) {
  struct stat info = {0};
  if (KERNEL(newfstatat, AT_FDCWD, path, &info)) return (struct file_version){.size = 1};
  return (struct file_version){info.st_size, info.st_mtim.tv_sec * 1000000000ULL + info.st_mtim.tv_nsec};
}

struct file_version module_file_version(const struct module *module, const char *path) {
  if (*path != '/' || has_build_id(module)) return (struct file_version){0};
  if (module->name == executable_path()) return version_at(own_executable);
  uint64_t key = key_of(module);
  uint32_t newest = __atomic_load_n(&load_count, __ATOMIC_ACQUIRE) - 1;
  for (uint32_t age = 0; age < REMEMBERED_VERSIONS; age++) {
    uint32_t slot = (newest - age) % REMEMBERED_VERSIONS;
    if (loaded[slot].key == key) return loaded[slot].version;
  }
  return version_at(path);
}

#ifndef HOLDUP_STATIC

static void remember_version(const struct link_map *map) {
  struct module module;
  if (module_find(NULL, (uintptr_t)map->l_ld, &module) != MODULE_FOUND || has_build_id(&module)) return;
  uint32_t slot = load_count % REMEMBERED_VERSIONS;
  loaded[slot].version = version_at(map->l_name);
  loaded[slot].key = key_of(&module);
  __atomic_add_fetch(&load_count, 1, __ATOMIC_RELEASE);
}

/* The system's files stay, so most processes of a script pay nothing. */
static bool may_vanish(const char *path) {
  return contains(path, "/") && !after_prefix(path, "/usr/") && !after_prefix(path, "/lib/") &&
         !after_prefix(path, "/lib64/");
}

static void hand_over(const struct link_map *first) {
  struct handover handover = {0};
  if (first == loaded_objects() && may_vanish(executable_path())) handover_send(&handover, own_executable);
  const struct link_map *probe = probe_link_map();
  for (const struct link_map *map = first; map; map = map->l_next) {
    if (map == probe || !may_vanish(map->l_name)) continue;
    remember_version(map);
    handover_send(&handover, map->l_name);
  }
  handover_end(&handover);
}

static void hand_over_first_modules(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked) hand_over(loaded_objects());
}
AREA(.image_start = hand_over_first_modules);

static void hand_over_later_modules(const struct load *load) {
  if (!load->at_start && image_recording()) hand_over(load->first);
}
ON_LOAD(LOAD_REMAINDER, hand_over_later_modules);

#endif
