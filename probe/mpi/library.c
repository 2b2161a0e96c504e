#include "library.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/module.h"
#include "function.h"
#include "status.h"

struct mpi mpi = {.rank = -1};

void mpi_warn(struct thread *thread, const char *reason) {
  emit_gave_up(&thread->definitions, ticks_now(), text_of(reason));
}

/* A request's first fields depend on how Open MPI was built. The finished request has a known status to look for. */
void mpi_find_progress_offset(void) {
  enum { FIRST = 16, LAST = 128, ANY_TAG = -1 }; /* Every request has room for a progress at LAST. */
  if (mpi.family != FAMILY_OPEN_MPI || !mpi.abi.finished_request) return;
  for (size_t offset = FIRST; offset <= LAST && !mpi.abi.progress_offset; offset += sizeof(void *)) {
    const struct open_mpi_progress *at = (const void *)(mpi.abi.finished_request + offset);
    if (at->status.source == mpi.abi.no_process && at->status.tag == ANY_TAG && at->state == 1)
      mpi.abi.progress_offset = offset;
  }
}

#ifdef HOLDUP_STATIC

bool mpi_recognise(const void *function) { return (void)function, false; }
bool mpi_in_bindings(const void *address) { return (void)address, false; }
bool mpi_in_library(const void *address) { return (void)address, false; }

#else

#include "binding.h"
#include "core/loader.h"

static const struct mpi_abi open_mpi_abi = {
    .handle_mask = UINTPTR_MAX,
    .handle_size = 8,
    .status_size = 24,
    .no_process = -2,
    .root = -4,
    .cartesian = 1,
    .graph = 2,
    .thread_multiple = 3,
    .truncated = 15,
    .error_in_status = 18,
    .pending = 19,
    .in_place = 1,
    .ignored_status = 0,
};

static const struct mpi_abi mpich_abi = {
    .handle_mask = UINT32_MAX,
    .handle_size = 4,
    .status_size = 20,
    .no_process = -1,
    .root = -3,
    .cartesian = 2,
    .graph = 1,
    .thread_multiple = 3,
    .truncated = 14,
    .error_in_status = 17,
    .pending = 18,
    .in_place = UINTPTR_MAX,
    .ignored_status = 1,
    .world = 0x44000000,
    .self = 0x44000001,
    .no_communicator = 0x04000000,
    .no_request = 0x2c000000,
};

static const struct mpi_abi standard_abi = {
    .handle_mask = UINTPTR_MAX,
    .handle_size = 8,
    .status_size = 32,
    .no_process = -3,
    .root = -4,
    .cartesian = 211,
    .graph = 212,
    .thread_multiple = 4096,
    .truncated = 15,
    .error_in_status = 19,
    .pending = 18,
    .in_place = 1,
    .ignored_status = 0,
    .world = 0x101,
    .self = 0x102,
    .no_communicator = 0x100,
    .no_request = 0x180,
};

static struct range { uintptr_t start, size; } bindings[8];

bool mpi_is_library(const struct link_map *map) { return own_symbol(map, "PMPI_Comm_rank"); }

/* The program may have its own copy of the variable, which the library then uses too. */
static mpi_handle variable(const struct link_map *library, const char *name) {
  const void *copy = own_symbol(loaded_objects(), name);
  return (mpi_handle)(copy ? copy : own_symbol(library, name));
}

/* The version of the standard ABI that a library was built with, or -1 if it has its own. Before that ABI was final,
 * its libraries had other constants, and no way to ask. */
static int standard_abi_version(const struct link_map *library) {
  int (*get_version)(int *, int *) = own_symbol(library, "PMPI_Abi_get_version");
  int major = -1, minor = -1;
  if (get_version) get_version(&major, &minor);
  return major < 0 && contains(library->l_name, "libmpi_abi") ? 0 : major;
}

static bool choose_abi(const struct link_map *library) {
  int version = standard_abi_version(library);
  if (version >= 0) {
    mpi.family = FAMILY_STANDARD;
    mpi.abi = standard_abi;
    return version == 1;
  }
  if (!own_symbol(library, "ompi_mpi_comm_world")) {
    mpi.family = FAMILY_MPICH;
    mpi.abi = mpich_abi;
    return own_symbol(library, "MPIR_Dup_fn"); /* That ABI's MPI_DUP_FN. */
  }
  mpi.family = FAMILY_OPEN_MPI;
  mpi.abi = open_mpi_abi;
  mpi.abi.world = variable(library, "ompi_mpi_comm_world");
  mpi.abi.self = variable(library, "ompi_mpi_comm_self");
  mpi.abi.no_communicator = variable(library, "ompi_mpi_comm_null");
  mpi.abi.no_request = variable(library, "ompi_request_null");
  mpi.abi.finished_request = variable(library, "ompi_request_empty");
  return true;
}

static void find_bindings(void) {
  size_t count = 0;
  for (const struct link_map *map = loaded_objects()->l_next; map && count < COUNT(bindings); map = map->l_next) {
    if (!own_symbol(map, "mpi_init_") && !own_symbol(map, "mpi_init_f08_")) continue;
    bindings[count++] = (struct range){map->l_addr, (uintptr_t)map->l_ld - map->l_addr}; /* The code comes first. */
  }
}

bool mpi_in_bindings(const void *address) {
  for (size_t i = 0; i < COUNT(bindings) && bindings[i].size; i++)
    if ((uintptr_t)address - bindings[i].start < bindings[i].size) return true;
  return false;
}

bool mpi_in_library(const void *address) {
  const struct link_map *library = mpi.library;
  return mpi_in_bindings(address) || (uintptr_t)address - library->l_addr < (uintptr_t)library->l_ld - library->l_addr;
}

bool mpi_recognise(const void *function) {
  const struct link_map *library = object_at(function);
  /* A tool passes its calls on to the library after it. A stand-in passes nothing on, so that stays unstarted. */
  while (library && !mpi_is_library(library)) library = library->l_next;
  if (!library || !choose_abi(library)) return false;
#define QUERY(name)                                                                                                    \
  if (!(mpi.name = mpi_own_function(library, "PMPI_" #name))) return false;
  MPI_QUERIES(QUERY)
#undef QUERY
#define QUERY(name) mpi.name = mpi_own_function(library, "PMPI_" #name);
  MPI_NEWER_QUERIES(QUERY)
  if (!mpi.Type_size_c) mpi.Type_size_c = own_symbol(library, "PMPI_Type_size_x"); /* its name before MPI 4 */
  if (!mpi.Type_size_c || (mpi.family == FAMILY_STANDARD && !mpi.Get_count_c)) return false;
  find_bindings();
  mpi.library = library;
  return true;
}

#endif
