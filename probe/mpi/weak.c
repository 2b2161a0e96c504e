/* A program or a plugin may test for MPI, or for a function of a newer MPI, by a weak reference. The loader has bound
 * that to the probe, so where it would have found no function, the probe makes it null again. */
#ifndef HOLDUP_STATIC

#include "core/dynamic.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/slot.h"
#include "core/text.h"
#include <dlfcn.h>

static bool is_mpi_name(const char *name) { return after_prefix(name + (*name == 'P'), "MPI"); }

/* Whether the loader would have found a function for an object. Another plugin's private MPI does not count. */
static bool is_visible_from(const struct link_map *map, const char *name) {
  static struct group group;
  const void *function = find_symbol(probe_link_map()->l_next, name, NULL);
  if (!function || came_with_program(object_at(function))) return function;
  group_find(&group, root_of(map));
  if (group_owner(&group, name, NULL)) return true;
  /* Only the loader knows what was opened with RTLD_GLOBAL. The program's handle searches those, and no wrapper. */
  function = REAL(dlsym)((void *)loaded_objects(), name);
  REAL(dlerror)();
  return function;
}

static void hide_from(const struct link_map *map) {
  struct imports imports = imported_addresses(map);
  for (const ElfW(Rela) *import = imports.first; import != imports.end; import++) {
    uintptr_t *slot = (uintptr_t *)(map->l_addr + import->r_offset);
    uint32_t type = ELF64_R_TYPE(import->r_info);
    if ((type != RELOCATE_SLOT && type != RELOCATE_WORD) || (uintptr_t)slot % sizeof *slot || !in_probe(*slot))
      continue;
    const char *name = import_name(&imports, import);
    if (ELF64_ST_BIND(import_symbol(&imports, import)->st_info) == STB_WEAK && is_mpi_name(name) &&
        !is_visible_from(map, name))
      slot_store(slot, 0);
  }
}

static void hide_absent_functions(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next) hide_from(map);
}
ON_LOAD(LOAD_REFERENCES, hide_absent_functions);

#endif
