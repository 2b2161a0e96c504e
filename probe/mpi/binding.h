/* How calls reach the wrappers. */
#pragma once
#include "core/real.h"

/* The library whose symbols lead to the probe's PMPI_ wrappers, or NULL. */
extern HIDDEN const struct link_map *mpi_redirected_library;

/* The function that this very object defines, even if its symbol now leads to a wrapper, or NULL. */
const void *mpi_own_function(const struct link_map *library, const char *name);
