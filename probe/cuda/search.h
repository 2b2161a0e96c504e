/* The places where CUPTI is installed. It comes with the toolkit and with some frameworks, but not with the driver. */
#pragma once
#include "core/real.h"

/* Names the library's file, in place of the search. */
#define CUPTI_VARIABLE "HOLDUP_CUPTI"

/* Its value, or NULL. */
const char *cupti_named(void);

typedef const struct link_map *library_loader(const char *path);

/* Returns the first copy that `load` accepts, or NULL. `cuda` is the driver, or NULL. */
const struct link_map *cupti_search(const struct link_map *cuda, library_loader *load);
