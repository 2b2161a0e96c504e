/* How threads start, get names and end. */
#include "cases.h"
#include <sys/prctl.h>
#include <threads.h>

static sem_t never;

THREAD(returner) {}
THREAD(leaver) { pthread_exit(NULL); }
THREAD(sleeper) { sem_wait(&never); }
THREAD(parent) { pthread_join(start(returner), NULL); }

CASE(by_return) { pthread_join(start(parent), NULL); }
CASE(by_exit) { pthread_join(start(leaver), NULL); }
CASE(by_death) { start_asleep(sleeper); }

CASE(by_cancel) {
  pthread_t thread = start_asleep(sleeper);
  void *result;
  pthread_cancel(thread);
  CHECK(!pthread_join(thread, &result) && result == PTHREAD_CANCELED);
}

CASE(failed_joins) {
  pthread_t thread = start_asleep(sleeper);
  struct timespec past = {0};
  CHECK(pthread_tryjoin_np(thread, NULL) == EBUSY);
  CHECK(pthread_timedjoin_np(thread, NULL, &past) == ETIMEDOUT);
  CHECK(pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
  CHECK(!pthread_detach(thread));
  CHECK(pthread_join(thread, NULL) == EINVAL);
}

CASE(names) {
  pthread_setname_np(start_asleep(sleeper), "other");
  CHECK(pthread_setname_np(pthread_self(), "a name that is far too long") == ERANGE);
  prctl(PR_SET_NAME, "a name that is far too long");
}

static mtx_t c11_lock;
static cnd_t c11_changed;

static int c11_waiter(void *unused) {
  last_tid = gettid();
  mtx_lock(&c11_lock);
  last_tid = gettid();
  cnd_wait(&c11_changed, &c11_lock);
  mtx_unlock(&c11_lock);
  return unused ? 0 : -42;
}

CASE(c11) {
  thrd_t thread;
  int result;
  mtx_init(&c11_lock, mtx_timed);
  cnd_init(&c11_changed);
  mtx_lock(&c11_lock);
  CHECK(mtx_trylock(&c11_lock) == thrd_busy);
  CHECK(thrd_create(&thread, c11_waiter, NULL) == thrd_success);
  await_flag(&last_tid);
  await_asleep(last_tid);
  last_tid = 0;
  mtx_unlock(&c11_lock);
  await_flag(&last_tid);
  await_asleep(last_tid);
  cnd_signal(&c11_changed);
  CHECK(thrd_join(thread, &result) == thrd_success && result == -42);
}

static void time_out(void) { sem_timedwait(&never, &(struct timespec){0}); }
static void destroy_value(void *value) { (void)value, time_out(); }

THREAD(key_user) {
  pthread_key_t key;
  pthread_key_create(&key, destroy_value);
  pthread_setspecific(key, &key);
}

CASE(late_events) {
  atexit(time_out);
  pthread_join(start(key_user), NULL);
}

THREAD(survivor) {
  await_flag(&last_tid);
  time_out();
}

CASE(main_leaves) {
  start(survivor);
  pthread_exit(NULL);
}

CASE(many_threads) {
  for (int i = 0; i < 3000; i++) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, returner, (void *)&last_tid) && !pthread_join(thread, NULL));
  }
}

static void call_wrapper(int number) { (void)number, time_out(); }

/* The signal is due as soon as the new thread unblocks it, which is before its routine. */
CASE(signal_before_start) {
  sigset_t set;
  pthread_attr_t attributes;
  pthread_t thread;
  handle(SIGUSR1, call_wrapper);
  sigemptyset(&set);
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  CHECK(!pthread_create(&thread, &attributes, returner, (void *)&last_tid) && !pthread_join(thread, NULL));
}
