/* Programs that use signals in ways that a sampler could disturb. */
#include "cases.h"
#include <poll.h>
#include <setjmp.h>
#include <sys/time.h>

enum { SAMPLING_SIGNAL = 33 };

THREAD(worker) { compute(); }

CASE(block_all) {
  sigset_t all, pending;
  memset(&all, 0xff, sizeof all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  pthread_join(start(worker), NULL);
  sigpending(&pending);
  CHECK(sigisemptyset(&pending) && sigtimedwait(&all, NULL, &(struct timespec){0}) < 0);
}

static volatile int handled;
static void count(int number) { handled += number > 0; }

CASE(handle_all) {
  for (int number = 1; number < NSIG; number++) signal(number, count);
  compute();
  CHECK(!handled);
}

CASE(own_profiler) {
  signal(SIGPROF, count);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
  compute();
  CHECK(handled == 1);
}

/* glibc spreads setuid by the sampling signal, and waits for every thread to answer. */
CASE(set_ids) {
  pthread_t threads[] = {start(worker), start(worker)};
  for (int i = 0; i < 50; i++) CHECK(!setgid(getgid()) && !setuid(getuid()));
  pthread_join(threads[0], NULL), pthread_join(threads[1], NULL);
}

static void on_timer(union sigval unused) { (void)unused; }

CASE(libc_thread) {
  timer_t timer;
  CHECK(!timer_create(CLOCK_MONOTONIC,
                      &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer}, &timer));
  compute();
}

/* The argument is a static program, which has no probe to handle a signal. */
CASE(then_exec) {
  compute();
  execl(arguments[0], arguments[0], "handle_all", NULL);
  CHECK(!"exec");
}

static sigjmp_buf landing;
static void jump(int number) { siglongjmp(landing, number); }

/* Some of the jumps start inside the probe. */
CASE(jump_out) {
  handle(SIGALRM, jump);
  for (volatile int i = 0; i < 200; i++)
    if (!sigsetjmp(landing, 1))
      for (ualarm(100, 0);;) close(-1);
  compute();
}

static sem_t never;
static volatile int calls_begun;

/* Sends what an older kernel's timer would, and then a signal of the program's. */
THREAD(disturber) {
  for (int call = 1;; call++) {
    while (calls_begun != call) nap();
    for (int i = 0; i < 3; i++) {
      await_asleep(getpid());
      syscall(SYS_rt_tgsigqueueinfo, getpid(), getpid(), SAMPLING_SIGNAL, &(siginfo_t){.si_code = SI_TIMER});
    }
    await_asleep(getpid());
    tgkill(getpid(), getpid(), SIGUSR1);
  }
}

#define ENDS_BY_OWN_SIGNAL(call) (calls_begun++, CHECK((call) == -1 && errno == EINTR && handled == calls_begun))

CASE(interrupted) {
  handle(SIGUSR1, count);
  start(disturber);
  ENDS_BY_OWN_SIGNAL(poll(NULL, 0, -1));
  ENDS_BY_OWN_SIGNAL(nanosleep(&(struct timespec){3600, 0}, NULL));
  ENDS_BY_OWN_SIGNAL(sem_wait(&never));
  ENDS_BY_OWN_SIGNAL(sem_timedwait(&never, &(struct timespec){4000000000, 0}));
  ENDS_BY_OWN_SIGNAL(pause());
}

/* Leaves a sample due at the moment when the handler returns. */
static void sample_on_return(int number) {
  unsigned long mask = 1UL << (SAMPLING_SIGNAL - 1);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &mask, NULL, sizeof mask);
  compute();
  count(number);
}

THREAD(interrupter) { await_asleep(getpid()), tgkill(getpid(), getpid(), SIGUSR1); }

CASE(sample_after_handler) {
  pthread_t thread;
  handle(SIGUSR1, sample_on_return);
  pthread_create(&thread, NULL, interrupter, (void *)&last_tid);
  CHECK(poll(NULL, 0, 20000) == -1 && handled == 1);
}

CASE(reads_handlers_back) {
  struct sigaction seen;
  unsigned long raw[4];
  CHECK(signal(SIGUSR1, count) == SIG_DFL && sysv_signal(SIGUSR1, do_nothing) == count);
  CHECK(!sigaction(SIGUSR1, NULL, &seen) && seen.sa_handler == do_nothing && seen.sa_flags & SA_RESETHAND);
  CHECK(!syscall(SYS_rt_sigaction, SIGUSR1, NULL, raw, sizeof(long)) && raw[0] == (unsigned long)do_nothing);
  CHECK(!raise(SIGUSR1) && signal(SIGUSR1, count) == SIG_DFL);
  CHECK(signal(SIGKILL, count) == SIG_ERR && errno == EINVAL);
  pid_t child = vfork();
  if (!child) signal(SIGUSR1, do_nothing), _exit(0);
  reap(child);
  CHECK(!raise(SIGUSR1) && handled == 1);
}
