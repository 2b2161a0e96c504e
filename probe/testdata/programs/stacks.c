/* Stacks that are hard to unwind. Each case waits and computes in `leaf`. */
#include "cases.h"
#include <alloca.h>
#include <dlfcn.h>
#include <ucontext.h>

#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")
#define USE(value) ({ __asm__ volatile("" ::"r"(value) : "memory"); })

static sem_t never;
static volatile int zero;

static NOINLINE void leaf(void) {
  compute(); /* first, which also refills the budget for unwinding */
  sem_timedwait(&never, &(struct timespec){0});
  NO_TAIL_CALL();
}

#define CALLER(name, call)                                                                                             \
  static NOINLINE void name(void) {                                                                                    \
    call;                                                                                                              \
    USE(#name);                                                                                                        \
  }

CALLER(left, leaf())
CALLER(right, leaf())

CASE(equal_frames) {
  left(), right();
  NO_TAIL_CALL();
}

static NOINLINE void dynamic(void) {
  USE(alloca(100 + zero));
  leaf();
  NO_TAIL_CALL();
}

CASE(realigned) {
  _Alignas(256) char aligned[256];
  USE(aligned), USE(alloca(100 + zero));
  dynamic();
  NO_TAIL_CALL();
}

static void handler(int number) {
  leaf();
  USE(number);
}

CASE(in_handler) {
  static char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);
  NO_TAIL_CALL();
}

CALLER(fiber, leaf())

CASE(on_fiber) {
  static ucontext_t home, away;
  getcontext(&away);
  away.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
  away.uc_link = &home;
  makecontext(&away, fiber, 0);
  swapcontext(&home, &away);
}

static NOINLINE void recurse(int depth) {
  depth ? recurse(depth - 1) : leaf();
  NO_TAIL_CALL();
}

CASE(deep) {
  recurse(atoi(arguments[0]));
  NO_TAIL_CALL();
}

/* Samples fall in the PLT, in libc and in its lock. */
static NOINLINE void call_libc(void) {
  FOR_CPU_MILLIS(SAMPLED_MILLIS)
  for (int i = 0; i < 10000; i++) USE(rand()), USE(sched_getcpu());
}

THREAD(rival) { call_libc(); }

CASE(through_libc) {
  pthread_t thread = start(rival);
  call_libc();
  pthread_join(thread, NULL);
}

/* The arguments are libraries. Each takes the place of the one before. */
CASE(plugins) {
  for (char **path = arguments; *path; path++) {
    void *library = dlopen(*path, RTLD_NOW | RTLD_LOCAL);
    CHECK(library);
    ((void (*)(void (*)(void)))dlsym(library, "enter"))(leaf);
    dlclose(library);
  }
}
