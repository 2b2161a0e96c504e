/* dlsym on a library's handle never finds a preloaded function. So when MPI is opened after the program's start, each
 * of its MPI_ symbols is changed, in memory, to the wrapper of the PMPI_ name. That wrapper goes on to the same
 * function as the symbol did, whatever other tools define the MPI_ name. */
#include "lookup.h"

const struct link_map *mpi_redirected_library;

#ifndef HOLDUP_STATIC

#include "core/loader.h"
#include "core/loading.h"
#include "core/slot.h"
#include "function.h"
#include "library.h"

static void redirect(const struct link_map *library, uint32_t entry) {
  char profiling_name[MPI_NAME_SIZE];
  mpi_spell(entry | ENTRY_PROFILING, profiling_name);
  const ElfW(Sym) *symbol = exported_symbol(library, profiling_name + 1, NULL);
  const void *wrapper = exported_address(probe_link_map(), profiling_name, OLDEST_VERSION);
  if (!symbol || !wrapper) return;
  if (library->l_addr + symbol->st_value == (uintptr_t)find_symbol(probe_link_map()->l_next, profiling_name, NULL))
    slot_store((uintptr_t *)&symbol->st_value, (uintptr_t)wrapper - library->l_addr);
}

static void redirect_opened_library(const struct load *load) {
  const struct link_map *library = load->at_start ? NULL : load->first;
  while (library && !mpi_is_library(library)) library = library->l_next;
  if (!library || find_symbol(loaded_objects(), "PMPI_Comm_rank", NULL) != own_symbol(library, "PMPI_Comm_rank"))
    return; /* The wrappers lead to an earlier library. */
  mpi_redirected_library = library;
  for (uint32_t entry = 0; entry < mpi_count_entries(); entry++)
    if (!(entry & ENTRY_PROFILING)) redirect(library, entry);
}
ON_LOAD(LOAD_DEFINITIONS, redirect_opened_library);

#endif
