/* What `--io` records of a call: the file, the bytes, the time and the stack. */
#pragma once
#include "core/clock.h"
#include "identity.h"

/* What a call does with its first arguments a, b and c. Its result is a count of bytes, unless it says otherwise. */
enum flow {
  NO_FLOW,
  READS,
  WRITES,
  READS_WORD, /* eight bytes, if the result is 0 */
  WRITES_WORD,
  RECEIVES,
  SENDS,
  RECEIVES_MANY, /* the result counts the messages at b */
  SENDS_MANY,
  SENDS_FILE, /* from b to a */
  COPIES,     /* from a to c */
  SPLICES,    /* from a to c */
  TEES,       /* from a to b */
  MAPS_PIPE,  /* whichever way a goes */
  SYNCS,
  OPENS,        /* the result is the descriptor */
  OPENS_STREAM, /* the result is a FILE */
  CLOSES,
};

extern HIDDEN bool io_watched;

struct flowing {
  enum flow flow;
  struct thread *thread; /* NULL if the call is not recorded */
  struct identity from, to;
  int fd;
  long messages;
  uint64_t nanos;
};

/* The files are identified first: another thread may close them while the call blocks. */
void flow_begin(struct flowing *flowing, enum flow flow, int a, long b, int c);

/* Call it just before and just after the real call. Under seccomp, even reading the clock may kill the program. */
static inline void flow_time(struct flowing *flowing) {
  if (flowing->thread && image_recording()) flowing->nanos = monotonic_nanos() - flowing->nanos;
}

void flow_end(struct flowing *flowing, long result, const void *site);
