// Leaving waits by exception or longjmp, and C++'s own waits.
#include "cases.h"
#include <csetjmp>
#include <future>
#include <mutex>

static sem_t never;
static sigjmp_buf landing;

static NOINLINE void time_out() {
  timespec past{};
  sem_timedwait(&never, &past);
}

THREAD(interrupter) { await_asleep(getpid()), tgkill(getpid(), getpid(), SIGUSR1); }

static NOINLINE void wait_for_ever() {
  pthread_t thread;
  pthread_create(&thread, nullptr, interrupter, (void *)&last_tid);
  sem_wait(&never);
}

// Its frame covers the abandoned wrapper's, and leaves it untouched.
static NOINLINE void carry_on_deeper() {
  char untouched[1 << 15];
  __asm__ volatile("" ::"r"(untouched));
  compute();
  time_out();
}

static NOINLINE void wait_deep_down() {
  char padding[1 << 14];
  __asm__ volatile("" ::"r"(padding));
  wait_for_ever();
}

CASE(by_longjmp) {
  handle(SIGUSR1, [](int) { siglongjmp(landing, 1); });
  if (!sigsetjmp(landing, 1)) wait_deep_down();
  carry_on_deeper();
}

struct Unwound {
  ~Unwound() { time_out(); }
};

THREAD(cancelled) {
  Unwound guard;
  sem_wait(&never);
}

CASE(by_forced_unwind) {
  pthread_t thread = start_asleep(cancelled);
  pthread_cancel(thread);
  pthread_join(thread, nullptr);
}

CASE(out_of_once) {
  static std::once_flag flag;
  try {
    std::call_once(flag, [] { throw 1; });
  } catch (int) {
    time_out();
  }
  std::call_once(flag, time_out);
}

static std::promise<void> promise;
static std::future<void> future = promise.get_future();

THREAD(getter) { future.get(); }

CASE(std_future) {
  pthread_t thread = start_asleep(getter);
  promise.set_value();
  pthread_join(thread, nullptr);
}
