/* Each kind of wait, with its release. The argument picks the form: plain, timed or clock. */
#include "cases.h"
#include <linux/futex.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_spinlock_t spinlock;
static pthread_barrier_t barrier;
static sem_t semaphore;
static int word;
static struct timespec deadline = {4000000000, 0};

#define IN_FORM(prefix, verb, ...)                                                                                     \
  (!strcmp(arguments[0], "plain")   ? prefix##verb(__VA_ARGS__)                                                        \
   : !strcmp(arguments[0], "timed") ? prefix##timed##verb(__VA_ARGS__, &deadline)                                      \
                                    : prefix##clock##verb(__VA_ARGS__, CLOCK_MONOTONIC, &deadline))

#define RELEASE(waiter, release)                                                                                       \
  pthread_t thread = start_asleep(waiter);                                                                             \
  release;                                                                                                             \
  pthread_join(thread, NULL)

THREAD(locker) { CHECK(!IN_FORM(pthread_mutex_, lock, &lock)); }
THREAD(reader) { CHECK(!IN_FORM(pthread_rwlock_, rdlock, &rwlock)); }
THREAD(writer) { CHECK(!IN_FORM(pthread_rwlock_, wrlock, &rwlock)); }
THREAD(taker) { CHECK(!IN_FORM(sem_, wait, &semaphore)); }
THREAD(arriver) { pthread_barrier_wait(&barrier); }
THREAD(spinner) { pthread_spin_lock(&spinlock); }
THREAD(futex_waiter) { CHECK(!syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL)); }
THREAD(latecomer) { pthread_once(&once, abort); }

THREAD(listener) {
  pthread_mutex_lock(&lock);
  CHECK(!IN_FORM(pthread_cond_, wait, &changed, &lock));
}

CASE(mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  const char *kind = arguments[1] ? arguments[1] : "";
  if (!strcmp(kind, "robust")) pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  if (!strcmp(kind, "inherit")) pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
  if (!strcmp(kind, "errorcheck")) pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&lock, &attributes);
  pthread_mutex_lock(&lock);
  RELEASE(locker, pthread_mutex_unlock(&lock));
}

static void unlock_inner(void) { pthread_mutex_unlock(&lock); }

CASE(recursive) {
  lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock(&lock);
  pthread_mutex_lock(&lock);
  RELEASE(locker, (unlock_inner(), pthread_mutex_unlock(&lock)));
}

CASE(read_lock) {
  pthread_rwlock_wrlock(&rwlock);
  RELEASE(reader, pthread_rwlock_unlock(&rwlock));
}

CASE(write_lock) {
  pthread_rwlock_rdlock(&rwlock);
  RELEASE(writer, pthread_rwlock_unlock(&rwlock));
}

CASE(signal_one) { RELEASE(listener, pthread_cond_signal(&changed)); }
CASE(signal_all) { RELEASE(listener, pthread_cond_broadcast(&changed)); }
CASE(post) { RELEASE(taker, sem_post(&semaphore)); }
CASE(futex) { RELEASE(futex_waiter, syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 9)); }

CASE(meet) {
  pthread_barrier_init(&barrier, NULL, 2);
  RELEASE(arriver, pthread_barrier_wait(&barrier));
}

CASE(spin) {
  clockid_t spinning;
  pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
  pthread_spin_lock(&spinlock);
  pthread_t thread = start(spinner);
  pthread_getcpuclockid(thread, &spinning);
  for (long from = millis_of(spinning); millis_of(spinning) < from + 30;) nap();
  pthread_spin_unlock(&spinlock);
  pthread_join(thread, NULL);
}

static pthread_t late;
static void initialise(void) { late = start_asleep(latecomer); }

CASE(run_once) {
  pthread_once(&once, initialise);
  pthread_join(late, NULL);
}

THREAD(impatient) {
  CHECK(IN_FORM(pthread_mutex_, lock, &lock) == ETIMEDOUT);
  CHECK(IN_FORM(pthread_rwlock_, rdlock, &rwlock) == ETIMEDOUT);
  CHECK(IN_FORM(sem_, wait, &semaphore) && errno == ETIMEDOUT);
  CHECK(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &deadline) && errno == ETIMEDOUT);
  CHECK(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, NULL) && errno == EAGAIN);
}

CASE(timeouts) {
  deadline = (struct timespec){0};
  pthread_mutex_lock(&lock);
  CHECK(IN_FORM(pthread_cond_, wait, &changed, &lock) == ETIMEDOUT);
  pthread_rwlock_wrlock(&rwlock);
  pthread_join(start(impatient), NULL);
}

THREAD(signaller) {
  pthread_mutex_lock(&lock);
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
}

CASE(condition_frees_mutex) {
  pthread_mutex_lock(&lock);
  RELEASE(signaller, pthread_cond_wait(&changed, &lock));
}

CASE(killed) {
  pthread_rwlock_wrlock(&rwlock);
  pthread_mutex_lock(&lock);
  start_asleep(locker);
  raise(SIGKILL);
}

CASE(one_yield) { sched_yield(); }

CASE(yield_loop) {
  for (int i = 0; i < 1000; i++) sched_yield();
  compute();
}

CASE(uncontended) {
  pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
  for (int i = 0; i < 1000; i++) {
    pthread_mutex_lock(&lock), pthread_cond_signal(&changed), pthread_mutex_unlock(&lock);
    pthread_rwlock_rdlock(&rwlock), pthread_rwlock_unlock(&rwlock);
    pthread_spin_lock(&spinlock), pthread_spin_unlock(&spinlock);
    sem_post(&semaphore), sem_wait(&semaphore);
    pthread_once(&once, tzset);
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
  }
}

CASE(work_under_lock) {
  pthread_mutex_lock(&lock);
  compute();
}
