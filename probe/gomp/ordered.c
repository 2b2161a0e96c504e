/* The turn in an ordered loop is a lock that each team has. libgomp hands it on only when its holder asks
 * for the next chunk, so the rest of an iteration keeps the others waiting too. */
#include "member.h"
#include "pthread/waiters.h"

/* An address within the team's region, which nothing else uses. */
static const void *team_turn(void) { return (const char *)member.team + 1; }

static struct thread *ordered_thread(const struct runtime *runtime) {
  return runtime == member.runtime && in_recorded_team() ? followed_thread() : NULL;
}

static NOINLINE long await_turn(long first, long last, gomp_function real, const void *site) {
  struct call call = {KIND_ORDERED, site, .object = team_turn()};
  __atomic_add_fetch(waiters_of(call.object), 1, __ATOMIC_SEQ_CST);
  member_call_begin(&call);
  long result = real(first, last);
  __atomic_sub_fetch(waiters_of(call.object), 1, __ATOMIC_RELAXED);
  member_call_end_unless_brief(&call);
  return result;
}

static long release_turn(long first, long last, gomp_function real, struct thread *thread, const void *site) {
  if (!PEEK(*waiters_of(team_turn()))) return real(first, last);
  uint64_t ticks = release_begin(thread);
  long result = real(first, last);
  member_release(thread, team_turn(), site, ticks);
  return result;
}

static long wrap_GOMP_ordered_start(void) {
  struct runtime *runtime = runtime_of(SITE);
  gomp_function real = runtime_function(runtime, ID_GOMP_ordered_start);
  struct thread *thread = ordered_thread(runtime);
  if (!thread || holds(thread, team_turn())) return real(0);
  await_turn(0, 0, real, SITE);
  held_add(thread->status, team_turn());
  return 0;
}
EXPORT_GOMP(GOMP_ordered_start, "GOMP_1.0");

static long wrap_GOMP_ordered_end(void) {
  struct runtime *runtime = runtime_of(SITE);
  gomp_function real = runtime_function(runtime, ID_GOMP_ordered_end);
  struct thread *thread = ordered_thread(runtime);
  return thread ? release_turn(0, 0, real, thread, SITE) : real(0);
}
EXPORT_GOMP(GOMP_ordered_end, "GOMP_1.0");

/* A thread whose chunk had no ordered section still waits for its turn, to hand it on. */
static long next_chunk(long first, long last, enum gomp_function id, const void *site) {
  struct runtime *runtime = runtime_of(site);
  gomp_function real = runtime_function(runtime, id);
  struct thread *thread = ordered_thread(runtime);
  if (!thread) return real(first, last);
  if (!holds(thread, team_turn())) return await_turn(first, last, real, site);
  held_remove(thread->status, team_turn());
  return release_turn(first, last, real, thread, site);
}

#define ORDERED_NEXT(name, version)                                                                                    \
  static long wrap_##name(long first, long last) { return next_chunk(first, last, ID_##name, SITE); }                  \
  EXPORT_GOMP(name, version);
#include "functions.def"
