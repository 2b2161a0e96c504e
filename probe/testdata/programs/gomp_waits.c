/* Each case makes one thread of a team of two wait for the other, under any wait policy. */
#include "cases.h"
#include <omp.h>

static volatile int started, announced;
static pid_t waiter;
static clockid_t waiter_clock;
static omp_lock_t lock;
static omp_nest_lock_t nest_lock;

#define TEAM _Pragma("omp parallel num_threads(2)")
#define MASTER (omp_get_thread_num() == 0)

/* The thread is about to wait. */
static NOINLINE void announce(void) {
  await_flag(&started);
  waiter = (pid_t)unseen_call(SYS_gettid, 0, 0, 0);
  CHECK(!pthread_getcpuclockid(pthread_self(), &waiter_clock));
  __atomic_store_n(&announced, 1, __ATOMIC_RELEASE);
}

static int waiter_sleeps(void) {
  char path[64], stat[256] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/stat", waiter);
  long fd = unseen_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY);
  CHECK(unseen_call(SYS_read, fd, (long)stat, sizeof stat - 1) > 0);
  unseen_call(SYS_close, fd, 0, 0);
  return strrchr(stat, ')')[2] == 'S';
}

/* Returns once the other thread sleeps, or has spun for a while. */
static NOINLINE void hold_up(void) {
  started = 1;
  await_flag(&announced);
  for (long end = millis_of(waiter_clock) + 3; millis_of(waiter_clock) < end && !waiter_sleeps();) nap();
}

CASE(regions) {
  for (int i = 0; i < 2; i++) TEAM nap();
}

CASE(nested) {
  omp_set_max_active_levels(2);
  TEAM {
    if (MASTER) {
#pragma omp parallel num_threads(3)
      nap();
    }
#pragma omp barrier
    nap();
  }
}

/* Optimised, the barrier is a tail call. */
CASE(barriers) {
#pragma omp barrier
  TEAM {
    int copied;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 4; i++) nap();
#pragma omp sections
    { nap(); }
#pragma omp single copyprivate(copied)
    copied = 7;
    CHECK(copied == 7);
#pragma omp barrier
  }
}

#define CONTEND(enter, leave)                                                                                          \
  TEAM if (MASTER) {                                                                                                   \
    enter hold_up();                                                                                                   \
    leave                                                                                                              \
  }                                                                                                                    \
  else {                                                                                                               \
    announce();                                                                                                        \
    enter nap();                                                                                                       \
    leave                                                                                                              \
  }

void GOMP_atomic_start(void), GOMP_atomic_end(void);

CASE(critical){CONTEND(_Pragma("omp critical"), )} CASE(named){CONTEND(_Pragma("omp critical(table)"), )} CASE(atomic) {
  CONTEND(GOMP_atomic_start();, GOMP_atomic_end();)
}

#ifdef OLD_LOCKS
#define OLD(name) __asm__(".symver " #name ", " #name "@OMP_1.0")
OLD(omp_init_lock);
OLD(omp_set_lock);
OLD(omp_unset_lock);
OLD(omp_test_lock);
OLD(omp_init_nest_lock);
OLD(omp_set_nest_lock);
OLD(omp_unset_nest_lock);
OLD(omp_test_nest_lock);
#endif

CASE(simple_lock) {
  omp_init_lock(&lock);
  CONTEND(omp_set_lock(&lock);, omp_unset_lock(&lock);)
}

CASE(nested_lock) {
  memset(&nest_lock, 0xff, sizeof nest_lock);
  omp_init_nest_lock(&nest_lock);
  CONTEND(omp_set_nest_lock(&nest_lock); CHECK(omp_test_nest_lock(&nest_lock) == 2);, omp_unset_nest_lock(&nest_lock);
          omp_unset_nest_lock(&nest_lock);)
#ifdef OLD_LOCKS
  CHECK(((long *)&nest_lock)[1] == -1); /* The old one is half as long. */
#endif
}

CASE(uncontended) {
  omp_init_lock(&lock);
  omp_set_lock(&lock);
  CHECK(!omp_test_lock(&lock));
  omp_unset_lock(&lock);
#pragma omp critical
#pragma omp critical(table)
#pragma omp task
  nap();
#pragma omp taskwait
}

CASE(ordered) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
    if (i) announce();
#pragma omp ordered
    if (!i) hold_up();
  }
}

CASE(doacross) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
    i ? announce() : hold_up();
#pragma omp ordered depend(sink : i - 1)
#pragma omp ordered depend(source)
  }
}

/* The worker takes the task in its closing barrier. */
#define AWAIT_TASK(group, wait)                                                                                        \
  TEAM if (MASTER) group {                                                                                             \
    _Pragma("omp task depend(out : waiter)") hold_up();                                                                \
    announce();                                                                                                        \
    wait                                                                                                               \
  }

CASE(taskwait){AWAIT_TASK(, _Pragma("omp taskwait"))} CASE(taskwait_depend){
    AWAIT_TASK(, _Pragma("omp taskwait depend(in : waiter)"))} CASE(taskgroup){
    AWAIT_TASK(_Pragma("omp taskgroup"), )} CASE(undeferred) {
  AWAIT_TASK(, _Pragma("omp task if (0) depend(in : waiter)") nap();)
}

CASE(taskloop) {
  TEAM if (MASTER) {
#pragma omp taskloop num_tasks(2)
    for (int i = 0; i < 2; i++) MASTER ? announce() : hold_up();
  }
}

CASE(sampled_task) {
  TEAM if (MASTER) {
#pragma omp task
    compute();
  }
}

CASE(sampled_target) {
  TEAM if (MASTER) {
#pragma omp target nowait
    compute();
  }
}

CASE(fork_in_task) {
  pid_t child = 0;
#pragma omp parallel num_threads(1)
  {
#pragma omp task shared(child)
    child = fork();
#pragma omp barrier
#pragma omp barrier
    nap();
  }
  if (child) reap(child);
}
