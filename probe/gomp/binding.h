/* Works out which OpenMP runtime the loader would have bound a module to, had the probe not come first. */
#pragma once
#include "core/loader.h"

bool is_gomp_name(const char *name);

/* Whether the object has libgomp's functions, as libomp does too. */
bool is_gomp_runtime(const struct link_map *map);

const struct link_map *binding_first_runtime(void);

/* The first runtime among a library's dependencies, or NULL. */
const struct link_map *binding_runtime_needed_by(const struct link_map *root);

/* Returns NULL for a module that calls no wrapper of libgomp's. If its own bindings do not tell, and
 * `may_lock` allows, the loader is asked for a runtime that was made global. */
const struct link_map *binding_runtime_of(const struct link_map *module, bool may_lock);
