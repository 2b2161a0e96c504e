/* Explicit barriers, and those that end a work-sharing construct. */
#include "member.h"

static NOINLINE long wait_for_team(long argument, gomp_function real, enum gomp_function id, const void *site) {
  struct call call = {KIND_BARRIER, site, .object = member.team};
  member_call_begin(&call);
  long result = real(argument);
  /* The thread that is to run a `single` goes straight through, and meets the others at its end. */
  if (id == ID_GOMP_single_copy_start && !result) call_discard(&call);
  else call_end(&call, 0);
  return result;
}

static ALWAYS_INLINE long barrier(long argument, enum gomp_function id, bool waits, const void *site) {
  struct runtime *runtime = runtime_of(site);
  gomp_function real = runtime_function(runtime, id);
  if (!waits || runtime != member.runtime || !in_recorded_team() || is_alone()) return real(argument);
  return wait_for_team(argument, real, id, site);
}

#define BARRIER_IF(name, version, waits)                                                                               \
  static long wrap_##name(long argument) { return barrier(argument, ID_##name, waits, SITE); }                         \
  EXPORT_GOMP(name, version);

BARRIER_IF(GOMP_single_copy_start, "GOMP_1.0", true)

/* Its argument says whether the construct was cancelled. */
BARRIER_IF(GOMP_workshare_task_reduction_unregister, "GOMP_5.0", !(uint8_t)argument)

#define BARRIER(name, version) BARRIER_IF(name, version, true)
#include "functions.def"
