/* The kernel's own account of a process, written as it exits. The recorder compares it with the trace, so that a thread
 * or a process which got past every wrapper is still noticed. */
#include "census.h"
#include "core/area.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/sampler.h"
#include "core/system.h"
#include "core/thread.h"
#include "pthread/own.h"
#include <sys/resource.h>

enum {
  THREAD_TEARDOWN_NANOS = 200000, /* allowed for what a thread does after the probe has let it go */
  NOTABLE_NANOS = 1000000,
  LATE_EXIT_MICROS = 1000,
};

/* The part of the process's CPU time that is known to be no loss, apart from the clocks of its living threads. */
static int64_t explained_nanos;
static uint64_t written_at;

static int64_t process_nanos(struct rusage *usage) {
  KERNEL(getrusage, RUSAGE_SELF, usage);
  return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000000LL +
         (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1000LL;
}

/* Returns -1 if the thread is gone. */
static int64_t thread_nanos(pid_t tid) {
  const unsigned scheduler_clock_of_thread = 6; /* the kernel's encoding, as in pthread_getcpuclockid */
  struct timespec time = {0};
  if (KERNEL(clock_gettime, (clockid_t)(~(unsigned)tid << 3 | scheduler_clock_of_thread), &time)) return -1;
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* The process's clock is read first and the explained time last, so a thread that runs or ends meanwhile can only make
 * the loss look smaller. */
static void write_account(struct thread *thread, uint64_t ticks) {
  struct rusage usage = {0};
  int64_t total = process_nanos(&usage), unfollowed = total;
  uint64_t followed_threads = 0;
  for (const struct thread *other = threads_first(); other; other = other->next) {
    if (!other->status || !PEEK(other->status->thread)) continue;
    int64_t nanos = thread_nanos(other->tid);
    unfollowed -= nanos < 0 ? total : nanos; /* It left by a bare system call, and may have used any of the time. */
    followed_threads++;
  }
  for (size_t i = 0; i < MOST_OWN_THREADS; i++) {
    pid_t tid = own_thread_tid(i);
    int64_t nanos = tid ? thread_nanos(tid) : 0;
    unfollowed -= nanos < 0 ? total : nanos;
  }
  unfollowed -= PEEK(explained_nanos) + (int64_t)own_threads_ended_nanos();
  /* A process of one thread is spared the count if its clocks agree, since any other thread would have used some time.
   */
  bool counts = unfollowed > 0 || had_several_threads();
  emit_account(&thread->definitions, ticks, total, usage.ru_maxrss, unfollowed > NOTABLE_NANOS ? unfollowed : 0,
               followed_threads, counts ? followed_threads + count_missed_threads(followed_threads) : 0);
  written_at = ticks;
}

static void explain(int64_t nanos) { __atomic_add_fetch(&explained_nanos, nanos, __ATOMIC_SEQ_CST); }

/* After an exec, the process's clock still has the threads of the image before. */
static void on_image_start(struct thread *thread, bool forked) {
  (void)thread;
  struct rusage usage = {0};
  explained_nanos = 0;
  written_at = 0;
  if (forked) return;
  explain(-(int64_t)cpu_nanos());
  explain(process_nanos(&usage));
}

/* An adopted thread ran unseen until now. */
static void on_thread_start(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  if (!thread->start.routine && thread->tid != image.pid) explain(-(int64_t)cpu_nanos());
}

static void on_thread_end(struct thread *thread, uint64_t ticks, bool exiting) {
  if (exiting) write_account(thread, ticks);
  else explain((int64_t)cpu_nanos() + THREAD_TEARDOWN_NANOS);
}

AREA(.image_start = on_image_start, .thread_start = on_thread_start, .thread_end = on_thread_end);

#ifndef HOLDUP_STATIC

int __cxa_atexit(void (*function)(void *), void *argument, void *library); // NOLINT(bugprone-reserved-identifier)

/* Other libraries' destructors run after the probe's, and may take long. */
static void after_destructors(void *unused) {
  (void)unused;
  struct thread *thread = followed_thread();
  uint64_t now = thread ? ticks_now() : 0;
  if (!thread || now - written_at < microseconds(LATE_EXIT_MICROS) || !image_is_mine()) return;
  THREAD_ENTER(thread);
  write_account(thread, now);
  thread_leave(thread);
}

/* This comes before libc registers the loader's handler, which runs the destructors, and so it runs after that. */
__attribute__((constructor)) static void outlast_destructors(void) { __cxa_atexit(after_destructors, NULL, NULL); }

#endif
