/* OpenMP constructs in an order that does not depend on timing, for libomp. It is C and C++. */
#include "cases.h"
#include <dlfcn.h>
#include <omp.h>

#define PRAGMA(text) _Pragma(#text)
#define TEAM_OF_TWO PRAGMA(omp parallel num_threads(2))

static volatile int held, done, spinning, zero;
static __thread int contending;
static int total;

static int is_master(void) { return omp_get_thread_num() == 0; }
static void count(void) { __atomic_add_fetch(&total, 1, __ATOMIC_RELAXED); }

/* The runtime yields now and then while it spins, which shows that a thread really waits. */
int sched_yield(void) {
  static int (*next)(void);
  if (!next) next = (int (*)(void))dlsym(RTLD_NEXT, "sched_yield");
  if (contending) spinning = 1;
  return next();
}

static void hold_until_contended(void) {
  held = 1;
  await_flag(&spinning);
  nap();
}

static void contend(void) {
  await_flag(&held);
  contending = 1;
}

CASE(regions) {
  TEAM_OF_TWO {
#pragma omp barrier
    count();
  }
  TEAM_OF_TWO count();
  printf("%d\n", total);
}

/* libomp 14 aborts at the next region unless something else has started it again. */
CASE(hard_pause) {
  for (int i = 0; i < 3; i++) {
    TEAM_OF_TWO count();
    CHECK(!omp_pause_resource_all(omp_pause_hard));
    CHECK(omp_get_max_threads() > 0);
  }
}

/* For a tool that calls ompt_finalize_tool. */
CASE(tool_ends) {
  TEAM_OF_TWO count();
  ((void (*)(void))dlsym(RTLD_DEFAULT, "end_tool"))();
  CHECK(omp_get_max_threads() > 0);
  TEAM_OF_TWO count();
}

CASE(doacross) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
    contending = i;
#pragma omp ordered depend(sink : i - 1)
    if (!i) hold_until_contended();
#pragma omp ordered depend(source)
  }
}

CASE(nested) {
  omp_set_max_active_levels(2);
  TEAM_OF_TWO if (!is_master()) { TEAM_OF_TWO count(); }
}

CASE(serialized) {
#pragma omp parallel if (zero)
#pragma omp parallel if (zero)
  {
#pragma omp barrier
    TEAM_OF_TWO count();
  }
#pragma omp barrier
}

CASE(crowd) {
  int sum = 0;
  for (int round = 0; round < 20; round++) {
#pragma omp parallel for num_threads(3 + round / 7) reduction(+ : sum)
    for (int i = 0; i < 100; i++) sum += i;
    nap();
  }
  printf("%d\n", sum);
}

CASE(league) {
#pragma omp teams num_teams(2)
  TEAM_OF_TWO count();
}

CASE(task_in_barrier) {
  TEAM_OF_TWO if (is_master()) {
#pragma omp task
    compute(), done = 1;
    await_flag(&done);
  }
}

/* The master runs every task itself, since the worker is kept busy. */
#define MASTER_ALONE(work) TEAM_OF_TWO is_master() ? (void)(work(), done = 1) : await_flag(&done)

static void wait_in_each_way(void) {
#pragma omp task
  count();
#pragma omp taskwait
#pragma omp taskgroup
  {
#pragma omp task
    count();
  }
#pragma omp task depend(out : total)
  count();
#pragma omp taskwait depend(in : total)
}
CASE(taskwaits) { MASTER_ALONE(wait_in_each_way); }

static void descend(int depth) {
#pragma omp task
  if (depth > 1) descend(depth - 1);
#pragma omp taskwait
}
static void descend_far(void) { descend(300); }
CASE(deep_tasks) { MASTER_ALONE(descend_far); }

static void run_odd_tasks(void) {
#pragma omp taskgroup
  {
#pragma omp task untied
    {
#pragma omp task
      count();
#pragma omp taskyield
      count();
    }
#ifdef __clang__ /* libomp has no detached tasks for gcc's programs */
    omp_event_handle_t event;
#pragma omp task detach(event)
    omp_fulfill_event(event);
#endif
  }
#pragma omp taskgroup
  for (int i = 0; i < 3; i++) {
#pragma omp task
    {
#pragma omp cancel taskgroup
    }
  }
  compute();
}
CASE(odd_tasks) { MASTER_ALONE(run_odd_tasks); }

static omp_lock_t lock;
static omp_nest_lock_t nest_lock;

CASE(plain_lock) {
  omp_init_lock(&lock);
  TEAM_OF_TWO {
    if (!is_master()) contend();
    omp_set_lock(&lock);
    if (is_master()) compute(), hold_until_contended();
    omp_unset_lock(&lock);
  }
}

CASE(nested_lock) {
  omp_init_nest_lock(&nest_lock);
  TEAM_OF_TWO {
    if (!is_master()) contend();
    omp_set_nest_lock(&nest_lock);
    omp_set_nest_lock(&nest_lock);
    omp_unset_nest_lock(&nest_lock);
    if (is_master()) compute(), hold_until_contended();
    omp_unset_nest_lock(&nest_lock);
  }
}

CASE(critical) {
  TEAM_OF_TWO {
    if (!is_master()) contend();
#pragma omp critical
    if (is_master()) compute(), hold_until_contended();
  }
}

CASE(ordered) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
    if (i) contend();
#pragma omp ordered
    if (!i) hold_until_contended();
  }
}

CASE(uncontended) {
  static long double wide;
  omp_init_lock(&lock);
  omp_init_nest_lock(&nest_lock);
  for (int i = 0; i < 1000; i++) {
    omp_set_lock(&lock);
    omp_unset_lock(&lock);
    CHECK(omp_test_lock(&lock));
    omp_unset_lock(&lock);
    omp_set_nest_lock(&nest_lock);
    CHECK(omp_test_nest_lock(&nest_lock) == 2);
    omp_unset_nest_lock(&nest_lock);
    omp_unset_nest_lock(&nest_lock);
#pragma omp critical
    count();
#ifndef __clang__ /* which needs no runtime for it */
#pragma omp atomic
#endif
    wide += 1;
  }
  printf("%d %Lg\n", total, wide);
}

CASE(failed_tests) {
  omp_init_lock(&lock);
  omp_init_nest_lock(&nest_lock);
  omp_set_lock(&lock);
  omp_set_nest_lock(&nest_lock);
  TEAM_OF_TWO if (!is_master()) {
    CHECK(!omp_test_lock(&lock) && !omp_test_nest_lock(&nest_lock));
    compute();
  }
  omp_unset_nest_lock(&nest_lock);
  omp_unset_lock(&lock);
}

CASE(forks) {
  TEAM_OF_TWO count();
  pid_t child = fork();
  if (child) return reap(child);
  TEAM_OF_TWO count();
}

#ifdef __clang__
CASE(control) {
  TEAM_OF_TWO count();
  printf("%d\n", omp_control_tool(omp_control_tool_flush, 0, NULL));
}
#endif
