/* The MPI library: which one it is, its constants, and the questions that the probe asks it.
 * None of those communicates. They are asked only about handles that a call has just accepted. */
#pragma once
#include "core/real.h"
#include "core/thread.h"

typedef uintptr_t mpi_handle;

struct mpi_abi {
  mpi_handle handle_mask; /* of an argument's word */
  uint8_t handle_size, status_size;
  int any_source, no_process, root, cartesian, graph;
  int truncated, error_in_status, pending;
  uintptr_t in_place, ignored_status;
  mpi_handle world, self, no_communicator, no_request;
  mpi_handle finished_request; /* Open MPI gives it to every request that completed at once. */
};

enum { MPI_ANY_TAG = -1, MPI_THREAD_MULTIPLE = 3 };

// clang-format off
#define MPI_QUERIES(X) \
  X(Initialized) X(Finalized) X(Query_thread) X(Get_library_version) X(Error_class) \
  X(Type_size_x) X(Comm_rank) X(Comm_size) X(Comm_test_inter) X(Comm_group) \
  X(Comm_remote_group) X(Comm_get_parent) X(Group_size) X(Group_translate_ranks) X(Group_free) \
  X(Topo_test) X(Cartdim_get) X(Graph_neighbors_count) X(Dist_graph_neighbors_count)
// clang-format on

enum mpi_phase { PHASE_BEFORE, PHASE_STARTING, PHASE_RUNNING, PHASE_OVER };

extern HIDDEN struct mpi {
  enum mpi_phase phase;
  bool concurrent; /* several threads may call at once */
  bool open_mpi;
  int rank; /* in the world; -1 in a process that is no rank */
  struct mpi_abi abi;
  const struct link_map *library;
#define QUERY(name) int (*(name))(uintptr_t, ...);
  MPI_QUERIES(QUERY)
#undef QUERY
} mpi;

/* Tools and serial stand-ins define MPI functions too, but not the profiling interface. */
bool mpi_is_library(const struct link_map *map);

/* Finds the library behind a function, and fills in `mpi`. Returns false for one that the probe does not know. */
bool mpi_recognise(const void *function);

/* Whether an address is in MPI's bindings for another language. */
bool mpi_in_bindings(const void *address);

void mpi_warn(struct thread *thread, const char *reason);
#define MPI_WARN_ONCE(thread, reason)                                                                                  \
  do {                                                                                                                 \
    static bool warned_;                                                                                               \
    if (!__atomic_exchange_n(&warned_, true, __ATOMIC_RELAXED)) mpi_warn(thread, reason);                              \
  } while (0)

static inline mpi_handle mpi_handle_at(const void *handles, size_t index) {
  return mpi.open_mpi ? ((const mpi_handle *)handles)[index] : ((const uint32_t *)handles)[index];
}

static inline uint64_t mpi_bytes(int64_t count, mpi_handle type) {
  enum { MPICH_BUILTIN_TYPE = 0x4c };
  if (count <= 0) return 0;
  int64_t size = (uint8_t)(type >> 8);
  if ((mpi.open_mpi || type >> 24 != MPICH_BUILTIN_TYPE) && mpi.Type_size_x(type, &size)) return 0;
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

union mpi_status {
  struct {
    int source, tag, error, cancelled;
    uint64_t bytes;
  } open_mpi;
  struct {
    uint32_t bytes_low, cancelled : 1, bytes_high : 31;
    int source, tag, error;
  } mpich;
};

struct mpi_outcome {
  int source, tag, error;
  bool cancelled;
  uint64_t bytes;
};

static inline struct mpi_outcome mpi_read_status(const void *statuses, size_t index) {
  const void *at = (const char *)statuses + index * mpi.abi.status_size;
  if (mpi.open_mpi) {
    const __typeof__(((union mpi_status *)0)->open_mpi) *status = at;
    return (struct mpi_outcome){status->source, status->tag, status->error, status->cancelled, status->bytes};
  }
  const __typeof__(((union mpi_status *)0)->mpich) *status = at;
  return (struct mpi_outcome){status->source, status->tag, status->error, status->cancelled,
                              (uint64_t)status->bytes_high << 32 | status->bytes_low};
}
