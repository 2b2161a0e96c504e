#include "binding.h"

#ifndef HOLDUP_STATIC

#include "core/dynamic.h"
#include "core/module.h"
#include "core/text.h"
#include "route.h"
#include <dlfcn.h>
#include <errno.h>

bool is_gomp_name(const char *name) { return after_prefix(name, "GOMP_") || after_prefix(name, "omp_"); }

bool is_gomp_runtime(const struct link_map *map) {
  return own_symbol(map, "GOMP_barrier") && own_symbol(map, "omp_get_num_threads");
}

static const struct link_map *runtime_from(const struct link_map *map) {
  while (map && !is_gomp_runtime(map)) map = map->l_next;
  return map;
}

const struct link_map *binding_first_runtime(void) { return runtime_from(probe_link_map()->l_next); }

const struct link_map *binding_runtime_needed_by(const struct link_map *root) {
  struct group group;
  group_find(&group, root);
  for (size_t i = 1; i < group.count; i++)
    if (is_gomp_runtime(group.members[i])) return group.members[i];
  return NULL;
}

/* What a module's references to OpenMP functions are bound to. */
struct bindings {
  bool wrapped, unbound;
  const struct link_map *runtime;
};

static struct bindings read_bindings(const struct link_map *map) {
  struct bindings bindings = {0};
  for (struct import import = {.map = map}; next_import(&import);) {
    if (import.symbol->st_shndx != SHN_UNDEF || !is_gomp_name(import.name)) continue;
    const struct link_map *owner = object_at((const void *)*import.slot);
    const struct route *route = route_by_stub(*import.slot);
    if (owner == map || (route && route->was_lazy)) bindings.unbound = true;
    if (in_probe(*import.slot)) bindings.wrapped = true;
    else if (!bindings.runtime && is_gomp_runtime(owner)) bindings.runtime = owner;
  }
  return bindings;
}

static const struct link_map *global_runtime(void) {
  int saved = errno;
  const void *function = dlsym(RTLD_DEFAULT, "GOMP_single_start");
  if (!function) dlerror();
  errno = saved;
  return function ? object_at(function) : NULL;
}

static bool precedes(const struct link_map *map, const struct link_map *other) {
  while (map && map != other) map = map->l_next;
  return map;
}

const struct link_map *binding_runtime_of(const struct link_map *module, bool may_lock) {
  if (is_gomp_runtime(module)) return module;
  struct bindings bindings = read_bindings(module);
  if (!bindings.wrapped) return NULL;
  if (bindings.runtime) return bindings.runtime;
  const struct link_map *first = binding_first_runtime();
  if (!first || !runtime_from(first->l_next)) return first;
  const struct link_map *global = may_lock ? global_runtime() : NULL;
  if (global && (bindings.unbound || precedes(global, module))) return global;
  const struct link_map *needed = binding_runtime_needed_by(root_of(module));
  return needed ? needed : binding_runtime_needed_by(module);
}

#endif
