/* Libraries that are opened with RTLD_DEEPBIND. The loader binds their imports to their own dependencies, libc among
 * them, before it looks at what was preloaded. */
#pragma once
#include "loader.h"

bool is_deep_bound(const struct link_map *map);
