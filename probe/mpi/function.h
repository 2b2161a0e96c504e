/* What the probe knows of each MPI function, and where calls to it go. */
#pragma once
#include "core/base.h"

/* How a call is recorded. */
enum mpi_sort {
  SORT_INIT, /* also of a session */
  SORT_SESSION_END,
  SORT_FINALIZE,
  SORT_ABORT,
  SORT_POINT,       /* blocking sends and receives, and probes */
  SORT_COLLECTIVE,  /* blocking ones */
  SORT_IMMEDIATE,   /* starts either of those, and returns a request */
  SORT_PERSISTENT,  /* returns a request that can start them */
  SORT_PARTITIONED, /* returns such a request for a partitioned message */
  SORT_READY,       /* marks partitions as ready to be sent */
  SORT_ARRIVED,     /* tests for a partition */
  SORT_START,
  SORT_CANCEL,
  SORT_FORGET,
  SORT_COMPLETE,
  SORT_CREATE, /* a communicator, window or file */
  SORT_DESTROY,
  SORT_MESSAGE, /* These four are only timed, as waits of their kind. */
  SORT_TRANSFER,
  SORT_WINDOW,
  SORT_STORAGE,
};

enum mpi_rule {
  RULE_NONE,
  RULE_PEEKS, /* leaves the message or the request as it is */
  RULE_TESTS, /* may find nothing, though it has no flag */
  /* How a collective's data moves. */
  RULE_BARRIER,
  RULE_BROADCAST,
  RULE_GATHER,
  RULE_SCATTER,
  RULE_ONE_FOR_ALL,
  RULE_ONE_FOR_EACH,
  RULE_REDUCE_SCATTER,
  RULE_SCAN,
  RULE_NEIGHBOURS,
  RULE_LOOSE,
  /* Constructors, beside those that are collectives like any other. */
  RULE_COPY,    /* the members are the parent's */
  RULE_SUBSET,  /* only the members take part */
  RULE_MEETING, /* the members have no parent in common */
};

enum { MPI_MOST_ARGUMENTS = 13, MPI_NAME_SIZE = 40 };

/* An entry is an exported name: four times its row in functions.def, plus these. */
enum { ENTRY_PROFILING = 1, ENTRY_LARGE = 2, ENTRIES_PER_ROW = 4, MPI_MOST_ENTRIES = 2048 };

struct mpi_function {
  void *real;    /* NULL if that depends on the caller */
  uint64_t name; /* for cached_id */
  uint8_t sort, rule, arity;
  bool large, ready;
  int8_t places['z' - 'A' + 1]; /* of the arguments, by their letters; negative for those that it lacks */
};

extern HIDDEN struct mpi_function mpi_functions[];

uint32_t mpi_count_entries(void);

/* Fills in what is known of an entry, on its first call. */
void mpi_describe(uint32_t entry);

/* Writes the entry's name. */
void mpi_spell(uint32_t entry, char name[MPI_NAME_SIZE]);

void mpi_forget_names(void);

struct mpi_target {
  void *real;   /* NULL if the process has no such function */
  bool foreign; /* it is in a library that stands beside the traced MPI */
};

/* The function that the call would reach without the probe. */
struct mpi_target mpi_target_of(uint32_t entry, const void *site);
