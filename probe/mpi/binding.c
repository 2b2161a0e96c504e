/* Brings MPI calls to the wrappers. The loader cannot see those (entry.c), so it binds every reference as it would
 * untraced: a weak one stays null, and a plugin that needs a missing function fails to load. Afterwards, two kinds of
 * table are changed in memory:
 *
 * - Each object's imports, where the loader found a function or will find one.
 * - The MPI library's own symbols, for dlsym and for objects that the probe does not hear of. Both the MPI_ and the
 *   PMPI_ name lead to the PMPI_ wrapper. That goes on to the library itself, whatever tools define the MPI_ name. */
#include "binding.h"

const struct link_map *mpi_redirected_library;

#ifndef HOLDUP_STATIC

#include "core/deep.h"
#include "core/dynamic.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/module.h"
#include "core/slot.h"
#include "core/text.h"
#include "function.h"
#include "library.h"
#include <dlfcn.h>

/* One for each PMPI_ name. */
static struct redirection { const void *wrapper, *function; } redirections[MPI_MOST_ENTRIES / 2];

const void *mpi_own_function(const struct link_map *library, const char *name) {
  const void *function = own_symbol(library, name);
  for (size_t i = 0; in_probe((uintptr_t)function) && i < COUNT(redirections); i++)
    if (redirections[i].wrapper == function) return redirections[i].function;
  return function;
}

static const void *wrapper_named(const char *name) { return exported_address(probe_link_map(), name, UNSEEN_VERSION); }

/* It leaves a symbol that has a stub of --wrap, or that is some other function than the PMPI_ one. */
static void redirect_symbol(const struct link_map *library, const char *name, struct redirection redirection) {
  const ElfW(Sym) *symbol = exported_symbol(library, name, NULL);
  if (symbol && library->l_addr + symbol->st_value == (uintptr_t)redirection.function)
    slot_store((uintptr_t *)&symbol->st_value, (uintptr_t)redirection.wrapper - library->l_addr);
}

static void redirect_library(const struct link_map *library) {
  mpi_redirected_library = library;
  for (uint32_t entry = 0; entry < mpi_count_entries(); entry++) {
    if (!(entry & ENTRY_PROFILING)) continue;
    char name[MPI_NAME_SIZE];
    mpi_spell(entry, name);
    struct redirection redirection = {wrapper_named(name), own_symbol(library, name)};
    if (!redirection.wrapper || !redirection.function || in_probe((uintptr_t)redirection.function)) continue;
    if (redirection.function != find_symbol(probe_link_map()->l_next, name, NULL)) continue; /* A tool comes first. */
    redirections[entry / 2] = redirection;
    redirect_symbol(library, name, redirection);
    redirect_symbol(library, name + 1, redirection);
  }
}

/* The program and the libraries that are preloaded ahead of the probe keep their functions. */
static bool is_defined_before_probe(const char *name) {
  for (const struct link_map *map = loaded_objects(); map != probe_link_map(); map = map->l_next)
    if (exported_symbol(map, name, NULL)) return true;
  return false;
}

/* Whether the loader will find a function for an object. Another plugin's private MPI does not count. */
static bool is_visible_from(const struct link_map *map, const char *name) {
  static struct group group;
  const struct link_map *owner = probe_link_map()->l_next;
  while (owner && !exported_symbol(owner, name, NULL)) owner = owner->l_next;
  if (!owner) return false;
  static const struct link_map *with_program; /* the last owner that was found to be; it is never unloaded */
  if (owner == with_program || came_with_program(owner)) return with_program = owner, true;
  group_find(&group, root_of(map));
  if (group_owner(&group, name, NULL)) return true;
  /* Only the loader knows what was opened with RTLD_GLOBAL. The program's handle searches those. */
  const void *function = REAL(dlsym)((void *)loaded_objects(), name);
  REAL(dlerror)();
  return function;
}

static bool should_bind(const struct import *import) {
  if (!*import->slot || is_defined_before_probe(import->name)) return false;
  const struct link_map *target = in_probe(*import->slot) ? NULL : object_at((const void *)*import->slot);
  /* A lazy slot leads into its own object until its first call. */
  if (target == import->map) return is_visible_from(import->map, import->name);
  /* A program that is not position-independent lends everyone the address of its own stub. */
  return target != loaded_objects();
}

static void bind_imports(const struct link_map *map) {
  for (struct import import = {.map = map}; next_import(&import);) {
    if (!after_prefix(import.name + (*import.name == 'P'), "MPI")) continue;
    const void *wrapper = wrapper_named(import.name);
    if (wrapper && should_bind(&import)) slot_store(import.slot, (uintptr_t)wrapper);
  }
}

static void bind_to_wrappers(const struct load *load) {
  const struct link_map *after_probe = probe_link_map()->l_next;
  if (!find_symbol(after_probe, "MPI_Init", NULL) && !find_symbol(after_probe, "PMPI_Init", NULL)) return;
  const struct link_map *library = load->at_start ? after_probe : load->first;
  while (library && !mpi_is_library(library)) library = library->l_next;
  /* The wrappers lead to the first library. */
  if (library && find_symbol(loaded_objects(), "PMPI_Comm_rank", NULL) == own_symbol(library, "PMPI_Comm_rank"))
    redirect_library(library);
  for (const struct link_map *map = load->first; map; map = map->l_next)
    if (load->at_start || !is_deep_bound(map)) bind_imports(map);
}
ON_LOAD(LOAD_REFERENCES, bind_to_wrappers);

#endif
