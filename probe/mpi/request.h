/* Requests, from the call that makes one to the call that sees it end. */
#pragma once
#include "invocation.h"

enum { OUTCOME_DONE, OUTCOME_FAILED, OUTCOME_UNSEEN };

struct mpi_request {
  struct mpi_entry entry;
  uint64_t made;   /* the process's count of requests when it got its handle */
  uint64_t number; /* in the trace; 0 while it is inactive. A receive beside a send has the next one. */
  uint32_t group;  /* 0 if it is opaque, and has no events */
  bool sends, receives, sendrecv, persistent, cancelled;
  bool described; /* source, source_tag and source_bytes tell what it receives, since its status will not */
  int destination, tag, source, source_tag;
  uint64_t bytes, source_bytes;
  int64_t partitions, ready; /* of a partitioned send */
  struct mpi_part part;      /* if it neither sends nor receives */
  uint64_t round;
};

/* Once a call has ended a request, another thread may get its handle before this one has looked it up.
 * So a handle stands for the newest request that was made before the call. */
extern HIDDEN uint64_t mpi_requests_made;

/* Hold the lock. Returns NULL for a request that is not followed. */
struct mpi_request *mpi_find_request(mpi_handle handle, uint64_t made_by);
void mpi_remove_request(struct mpi_request *request);

/* Writes that the call has started the request. */
void mpi_write_start(const struct invocation *in, const struct mpi_request *request);

/* Follows the request that the call has returned, and starts it unless it is persistent. */
void mpi_add_request(const struct invocation *in, struct mpi_request *request);

/* For a request that has no events: keeps its handle from passing for another thread's that has just ended. */
void mpi_add_opaque_request(const struct invocation *in);
