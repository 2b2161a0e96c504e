/* Has the calling thread sampled far more often than the kernel's tick allows, by a timer on the wall clock. */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int hurry(long nanos) {
  struct sigevent event = {.sigev_signo = 33, .sigev_notify = SIGEV_THREAD_ID, ._sigev_un._tid = syscall(SYS_gettid)};
  struct itimerspec times = {.it_value.tv_nsec = nanos, .it_interval.tv_nsec = nanos};
  int timer = -1;
  syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer);
  syscall(SYS_timer_settime, timer, 0, &times, NULL);
  return timer;
}

void relent(int timer) { syscall(SYS_timer_delete, timer); }
