/* Works out which OpenMP runtime the loader would have bound a module to, had the probe not come first. */
#pragma once
#include "core/real.h"

/* The address of a symbol that this very module defines, or NULL. */
const void *binding_defines(const struct link_map *map, const char *name);

const struct link_map *binding_module_at(const void *address);
const struct link_map *binding_first_runtime(void);
bool binding_came_with_program(const struct link_map *map);

/* Returns NULL for a module that calls no wrapper of libgomp's. If its own bindings do not tell, and
 * `may_lock` allows, the loader is asked for a runtime that was made global. */
const struct link_map *binding_runtime_of(const struct link_map *module, bool may_lock);
