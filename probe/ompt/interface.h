/* What the probe uses of the OpenMP tools interface, OMPT, so that it builds without omp-tools.h.
 * An ompt_data_t belongs to the user's own tool: the probe knows only its address. */
#pragma once
#include "core/base.h"

enum ompt_event {
  ON_THREAD_BEGIN = 1,
  ON_THREAD_END = 2,
  ON_PARALLEL_BEGIN = 3,
  ON_TASK_CREATE = 5,
  ON_TASK_SCHEDULE = 6,
  ON_IMPLICIT_TASK = 7,
  ON_CONTROL_TOOL = 11,
  ON_SYNC_REGION_WAIT = 16,
  ON_MUTEX_RELEASED = 17,
  ON_MUTEX_ACQUIRE = 26,
  ON_MUTEX_ACQUIRED = 27,
  ON_NEST_LOCK = 28,
  OMPT_EVENTS = 64, /* with room for later versions */
};

enum ompt_mutex {
  MUTEX_LOCK = 1,
  MUTEX_TEST,
  MUTEX_NEST,
  MUTEX_TEST_NEST,
  MUTEX_CRITICAL,
  MUTEX_ATOMIC,
  MUTEX_ORDERED
};

/* Every other kind of synchronisation is a barrier. */
enum { SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6 };

enum { STATUS_YIELD = 2, STATUS_SWITCH = 7, STATUS_TASKWAIT_COMPLETE = 8 };
enum { TASK_IS_INITIAL = 0x1, TASK_IS_EXPLICIT = 4, TASK_IS_TASKWAIT = 0x10, PARALLEL_IS_LEAGUE = 0x40000000 };
enum { ENDPOINT_BEGIN = 1, THREAD_IS_WORKER = 2, SET_ALWAYS = 5, CONTROL_NO_TOOL = -2 };

typedef void (*ompt_function)(void);
typedef ompt_function (*ompt_lookup)(const char *name);
typedef int (*ompt_set_callback)(int event, ompt_function callback);

struct ompt_tool {
  int (*initialize)(ompt_lookup lookup, int initial_device, void *data);
  void (*finalize)(void *data);
  uint64_t data;
};

typedef struct ompt_tool *(*ompt_starter)(unsigned openmp_version, const char *runtime_version);
