/* Reads the thread's counters at the edges of regions. Without `--counters`, an edge costs one test. */
#pragma once
#include "core/thread.h"

enum counter_edge {
  EDGE_REQUEST = 1, /* the program asks for a reading */
  EDGE_FUNCTION = 2,
  EDGE_ANNOTATION = 4,
  EDGE_OPENMP = 8,
  EDGE_MPI = 16,
};

/* The kinds of edge that are switched on. None is, unless there are counters. */
extern HIDDEN uint32_t counter_edges;

static inline bool counters_wanted(enum counter_edge edge) { return unlikely(PEEK(counter_edges) & edge); }

/* Reads now, and stamps the reading with `ticks`, unless one has that time already. If the thread is in
 * a call that began earlier, the call's beginning is written first. */
void counters_read(struct thread *thread, uint64_t ticks);

/* Call it inside the probe, just before writing the edge's own event with the same ticks. */
static inline void counters_at(struct thread *thread, enum counter_edge edge, uint64_t ticks) {
  if (counters_wanted(edge)) counters_read(thread, ticks);
}

/* Switches kinds of edge on or off, for the whole process. */
void counters_switch(uint32_t edges, bool on);

/* Reads, and writes the totals of all threads, as the image is about to end without them. */
void counters_sum_up(struct thread *thread, uint64_t ticks);
