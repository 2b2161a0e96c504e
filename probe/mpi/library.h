/* The MPI library: which one it is, its constants, and the questions that the probe asks it.
 * None of those communicates. They are asked only about handles that a call has just accepted. */
#pragma once
#include "core/real.h"
#include "core/thread.h"

typedef uintptr_t mpi_handle;

enum mpi_family { FAMILY_MPICH, FAMILY_OPEN_MPI, FAMILY_STANDARD /* the ABI of MPI 5 */ };

struct mpi_abi {
  mpi_handle handle_mask; /* of an argument's word */
  uint8_t handle_size, status_size;
  int no_process, root, cartesian, graph, thread_multiple;
  int truncated, error_in_status, pending;
  uintptr_t in_place, ignored_status;
  mpi_handle world, self, no_communicator, no_request;
  mpi_handle finished_request; /* The library gives it to every request that completed at once. 0 if unknown. */
  size_t progress_offset;      /* of status.h's open_mpi_progress in a request; 0 if unknown */
};

// clang-format off
#define MPI_QUERIES(X) \
  X(Initialized) X(Finalized) X(Query_thread) X(Get_library_version) X(Error_class) \
  X(Test_cancelled) X(Isend) X(Wait) X(Group_rank) X(Comm_rank) X(Comm_size) X(Comm_test_inter) X(Comm_group) \
  X(Comm_remote_group) X(Comm_get_parent) X(Group_size) X(Group_translate_ranks) X(Group_free) \
  X(Topo_test) X(Cartdim_get) X(Graph_neighbors_count) X(Dist_graph_neighbors_count)
/* Older libraries lack these. */
#define MPI_NEWER_QUERIES(X) X(Type_size_c) X(Get_count_c) X(Group_from_session_pset)
// clang-format on

enum { STANDARD_BYTE_TYPE = 0x247 };

enum mpi_phase { PHASE_BEFORE, PHASE_STARTING, PHASE_RUNNING, PHASE_OVER };

extern HIDDEN struct mpi {
  enum mpi_phase phase;
  bool concurrent; /* several threads may call at once */
  enum mpi_family family;
  int rank; /* in the world; -1 in a process that is no rank */
  struct mpi_abi abi;
  const struct link_map *library;
#define QUERY(name) int (*(name))(uintptr_t, ...);
  MPI_QUERIES(QUERY)
  MPI_NEWER_QUERIES(QUERY)
#undef QUERY
} mpi;

/* Tools and serial stand-ins define MPI functions too, but not the profiling interface. */
bool mpi_is_library(const struct link_map *map);

/* Finds the library behind a function, and fills in `mpi`. Returns false for one that the probe does not know. */
bool mpi_recognise(const void *function);

/* Sets mpi.abi.progress_offset. The library must have started. */
void mpi_find_progress_offset(void);

/* Whether an address is in MPI's bindings for another language. */
bool mpi_in_bindings(const void *address);

/* Whether it is in those, or in the library itself. */
bool mpi_in_library(const void *address);

void mpi_warn(struct thread *thread, const char *reason);
#define MPI_WARN_ONCE(thread, reason)                                                                                  \
  do {                                                                                                                 \
    static bool warned_;                                                                                               \
    if (!__atomic_exchange_n(&warned_, true, __ATOMIC_RELAXED)) mpi_warn(thread, reason);                              \
  } while (0)

static inline mpi_handle mpi_handle_at(const void *handles, size_t index) {
  return mpi.family == FAMILY_MPICH ? ((const uint32_t *)handles)[index] : ((const mpi_handle *)handles)[index];
}

static inline uint64_t mpi_bytes(int64_t count, mpi_handle type) {
  enum { MPICH_BUILTIN_TYPE = 0x4c };
  if (count <= 0) return 0;
  int64_t size = (uint8_t)(type >> 8);
  if ((mpi.family != FAMILY_MPICH || type >> 24 != MPICH_BUILTIN_TYPE) && mpi.Type_size_c(type, &size)) return 0;
  return size > 0 ? count * size : 0;
}

/* MPICH's codes hold more than their class. */
static inline int mpi_error_class(int code) {
  int class = code;
  if (code) mpi.Error_class(code, &class);
  return class;
}

/* A call that cut a message short has still taken it. */
static inline bool mpi_took_place(int code) { return likely(!code) || mpi_error_class(code) == mpi.abi.truncated; }
