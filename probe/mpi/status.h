/* Reading an MPI_Status, whose layout differs in each ABI. */
#pragma once
#include "library.h"

union mpi_status {
  struct {
    int source, tag, error, cancelled;
    uint64_t bytes;
  } open_mpi;
  struct {
    uint32_t bytes_low, cancelled : 1, bytes_high : 31;
    int source, tag, error;
  } mpich;
  struct {
    int source, tag, error, internal[5];
  } standard;
};

/* MPICH's statuses are aligned only as an int is, so they are never read as the union. */
#define STATUS_AS(abi, status) ((const __typeof__(((union mpi_status *)0)->abi) *)(status))

/* The message that a receive or a probe found. */
struct mpi_envelope {
  int source, tag;
  uint64_t bytes;
};

/* Only for the status of a receive or a probe that found a message. */
static inline struct mpi_envelope mpi_status_envelope(const void *status) {
  if (mpi.family == FAMILY_MPICH) {
    uint64_t bytes = (uint64_t)STATUS_AS(mpich, status)->bytes_high << 32 | STATUS_AS(mpich, status)->bytes_low;
    return (struct mpi_envelope){STATUS_AS(mpich, status)->source, STATUS_AS(mpich, status)->tag, bytes};
  }
  uint64_t bytes = 0;
  if (likely(mpi.family == FAMILY_OPEN_MPI)) bytes = STATUS_AS(open_mpi, status)->bytes;
  else mpi.Get_count_c((uintptr_t)status, (mpi_handle)STANDARD_BYTE_TYPE, &bytes);
  return (struct mpi_envelope){STATUS_AS(standard, status)->source, STATUS_AS(standard, status)->tag, bytes};
}

static inline int mpi_status_error(const void *status) {
  return mpi.family == FAMILY_MPICH ? STATUS_AS(mpich, status)->error : STATUS_AS(standard, status)->error;
}

static inline bool mpi_status_cancelled(const void *status) {
  int cancelled = false;
  mpi.Test_cancelled((uintptr_t)status, &cancelled);
  return cancelled;
}

/* The part of an Open MPI request that tells how it ended. */
struct open_mpi_progress {
  __typeof__(((union mpi_status *)0)->open_mpi) status;
  uintptr_t state; /* 1 once the request has ended */
};

/* Only if mpi.abi.progress_offset is known. */
static inline const struct open_mpi_progress *open_mpi_progress_of(mpi_handle request) {
  return (const struct open_mpi_progress *)(request + mpi.abi.progress_offset);
}
