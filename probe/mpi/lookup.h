/* Programs that open the MPI library themselves and take its functions by dlsym, as Julia's and ctypes' do. */
#pragma once
#include "core/real.h"

/* The library whose MPI_ symbols lead to the probe's PMPI_ wrappers, or NULL. */
extern HIDDEN const struct link_map *mpi_redirected_library;
