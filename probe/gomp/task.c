/* Creating tasks, and waiting for them or for other iterations. Outside a team a task runs at once. */
#include "core/tasks.h"
#include "member.h"
#include "task_stub.h"
#include "xl/many_words.h"

enum { TASK_WORDS = 10, TASK_FLAGS = 6, TASK_HAS_DEPENDENCES = 1 << 3, TASKLOOP_HAS_NO_GROUP = 1 << 11 };

static bool is_recorded(const struct runtime *runtime) { return runtime == member.runtime && in_recorded_team(); }

static void offer_task(const void *site) {
  struct thread *thread = traced_thread();
  if (thread) team_offer_task(thread, member.team, site);
}

static long create_task(gomp_function real, const long w[TASK_WORDS]) {
  return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
}

/* The creator waits for a task's dependences only if it runs the task itself: for an `if` clause, or because
 * too many are queued. Running it writes the wait's beginning. */
static NOINLINE long create_dependent_task(gomp_function real, const long words[TASK_WORDS], const void *site) {
  struct call call = {KIND_TASKWAIT, .site = site};
  member_call_begin(&call);
  create_task(real, words);
  call_discard(&call);
  return 0;
}

/* Older compilers pass fewer arguments, under the same symbol version. */
static long wrap_GOMP_task(long body, ...) {
  READ_WORDS(words, body, TASK_WORDS);
  struct runtime *runtime = runtime_of((void *)body);
  gomp_function real = runtime_function(runtime, ID_GOMP_task);
  if (!is_recorded(runtime)) return create_task(real, words);
  words[0] = (long)task_stub_for((void *)body);
  offer_task(SITE);
  return words[TASK_FLAGS] & TASK_HAS_DEPENDENCES ? create_dependent_task(real, words, SITE) : create_task(real, words);
}
EXPORT_GOMP(GOMP_task, "GOMP_2.0");

#define TASKLOOP_WORDS                                                                                                 \
  long data, long copy, long size, long align, long flags, long tasks, long priority, long start, long end, long step
#define TASKLOOP_PASS data, copy, size, align, flags, tasks, priority, start, end, step

static NOINLINE long run_taskloop(void *body, TASKLOOP_WORDS, gomp_function real, const void *site) {
  long stub = (long)task_stub_for(body);
  offer_task(site);
  return flags & TASKLOOP_HAS_NO_GROUP ? real(stub, TASKLOOP_PASS) : AWAITING_TASKS(site, real(stub, TASKLOOP_PASS));
}

#define TASKLOOP(name)                                                                                                 \
  static long wrap_##name(void *body, TASKLOOP_WORDS) {                                                                \
    struct runtime *runtime = runtime_of(body);                                                                        \
    gomp_function real = runtime_function(runtime, ID_##name);                                                         \
    return is_recorded(runtime) ? run_taskloop(body, TASKLOOP_PASS, real, SITE) : real((long)body, TASKLOOP_PASS);     \
  }                                                                                                                    \
  EXPORT_GOMP(name, "GOMP_4.5")

TASKLOOP(GOMP_taskloop);
TASKLOOP(GOMP_taskloop_ull);

/* Among tiny tasks, finding each wait's callers would cost as much as the tasks do. Such a wait has only its site. */
static bool open_wait_at_site(struct thread *thread, const void *site) {
  struct recent_id *recent = &thread->recent_construct;
  if (unlikely(!is_recent(recent, site))) make_recent(recent, site, team_stack_at(thread, (uintptr_t)site - 1, 0));
  return wait_open(thread, KIND_TASKWAIT, NULL, recent->id);
}

static NOINLINE long await_tasks(long argument, gomp_function real, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || !has_many_brief_taskwaits(thread) || in_probe((uintptr_t)site) || !open_wait_at_site(thread, site))
    return AWAITING_TASKS(site, real(argument));
  long result = real(argument);
  if (thread == followed_thread()) wait_close_unless_brief(thread);
  return result;
}

#define TASKWAIT(name, version)                                                                                        \
  static long wrap_##name(long argument) {                                                                             \
    struct runtime *runtime = runtime_of(SITE);                                                                        \
    gomp_function real = runtime_function(runtime, ID_##name);                                                         \
    return is_recorded(runtime) ? await_tasks(argument, real, SITE) : real(argument);                                  \
  }                                                                                                                    \
  EXPORT_GOMP(name, version)

TASKWAIT(GOMP_taskwait, "GOMP_2.0");
TASKWAIT(GOMP_taskwait_depend, "GOMP_5.0");
TASKWAIT(GOMP_taskgroup_end, "GOMP_4.0");

/* It takes an index for each loop of the nest. OMPT does not report this wait, so it is recorded for libomp too. */
#define DOACROSS(name)                                                                                                 \
  static long wrap_##name(long first, ...) {                                                                           \
    READ_WORDS(words, first, MANY_WORDS);                                                                              \
    struct runtime *runtime = runtime_of(SITE);                                                                        \
    gomp_function real = runtime_function(runtime, ID_##name);                                                         \
    if (!is_recorded(runtime) && !runtime->has_ompt) return call_with_words(real, words);                              \
    return AWAITING_TASKS(SITE, call_with_words(real, words));                                                         \
  }                                                                                                                    \
  EXPORT_GOMP(name, "GOMP_4.5")

DOACROSS(GOMP_doacross_wait);
DOACROSS(GOMP_doacross_ull_wait);

#ifndef HOLDUP_STATIC
/* What GCC's code asks for if it was linked to libomp itself. */
EXPORT_GOMP(GOMP_doacross_wait, "VERSION");
EXPORT_GOMP(GOMP_doacross_ull_wait, "VERSION");
#endif
