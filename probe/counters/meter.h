/* One thread's counters in the kernel. */
#pragma once
#include "core/thread.h"

enum { MAX_COUNTERS = 16 };

/* Beside perf_event_open's own types: `config` has a bit for each word of getrusage's result to add up. */
enum { TYPE_RUSAGE = 0x7fffffff };

/* What the recorder found to work on this machine. A group is read at once, and starts with its leader. */
extern HIDDEN struct counter_plan {
  uint32_t count;
  struct planned_counter {
    struct text name;
    uint32_t type;
    uint64_t config;
    bool leader, in_kernel;
  } counters[MAX_COUNTERS];
} counter_plan;

struct meter {
  int fds[MAX_COUNTERS];      /* negative if not open */
  uint64_t ids[MAX_COUNTERS]; /* the kernel's, by which a descriptor is known to be still ours */
};

struct raw_count {
  uint64_t value, enabled, running;
};

/* Starts counting the calling thread. Returns 0, or an errno and leaves nothing open. */
int meter_open(struct meter *meter);
void meter_close(struct meter *meter);

/* Fails if the program has closed a descriptor. What getrusage counts is filled in only if the meter is `own`. */
bool meter_read(struct thread *reader, const struct meter *meter, bool own, struct raw_count counts[MAX_COUNTERS]);
