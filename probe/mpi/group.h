/* Communicators, windows and files. Each process names one by its parent, its members and an ordinal that
 * every member arrives at by itself, so no message is needed to agree on it. */
#pragma once
#include "table.h"

enum { WORDS_PER_RUN = 3, KEPT_RUNS = 2 };

struct mpi_group {
  struct mpi_entry entry;
  uint32_t id; /* 0 if its traffic is not recorded */
  int rank, size;
  int peers; /* the size of the side that it sends to */
  bool inter;
  uint64_t rounds, children[2]; /* those that the program made, and those made inside other calls */
  /* Its members, if they are that regular: asking for them takes Open MPI quadratic time. */
  size_t kept_words;
  uint64_t kept[KEPT_RUNS * WORDS_PER_RUN];
};

extern HIDDEN struct mpi_group mpi_world;

struct mpi_group *mpi_find_other_group(mpi_handle handle);

/* NULL for a handle whose constructor the probe has not seen. */
static inline struct mpi_group *mpi_find_group(mpi_handle handle) {
  return likely(handle == mpi.abi.world) ? &mpi_world : mpi_find_other_group(handle);
}

/* How the members tell a new group from others. */
struct mpi_origin {
  uint32_t parent;
  bool counted; /* Not all of the parent took part. So it counts among those with the same members and ordinal. */
  bool nested;  /* It was made inside another call, which other members may do differently. */
  uint32_t ordinal;
  uint32_t channel; /* of partitioned messages; else 0 */
};

/* Defines a group with the members of a communicator. `twin` is a group that has the same, or NULL.
 * Returns how many were counted before it. */
uint64_t mpi_define_group(struct thread *thread, struct mpi_group *group, mpi_handle communicator,
                          const struct mpi_group *twin, struct mpi_origin origin);

/* Defines a group of consecutive ranks of the world, this process among them, without asking a communicator. */
void mpi_define_range(struct thread *thread, struct mpi_group *group, int first, int size, struct mpi_origin origin);

/* Makes a copy of the group what the handle stands for, and returns that. */
struct mpi_group *mpi_keep_group(mpi_handle handle, const struct mpi_group *group);

/* Copies the handle's group and forgets it. Returns false if there is none. */
bool mpi_take_group(mpi_handle handle, struct mpi_group *group);

/* Defines a valid communicator that came from a function which the probe does not wrap. */
struct mpi_group *mpi_adopt_group(struct thread *thread, mpi_handle communicator);
