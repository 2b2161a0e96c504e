// Leaves instrumented functions in every way there is. The argument names a case.
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))
#define UNSEEN __attribute__((no_instrument_function))

static volatile int sink;
static volatile sig_atomic_t handled;
static sigjmp_buf back;

APART void leaf() { sink = 1; }
INLINED void inlined_inner() { leaf(); }
INLINED void inlined() { inlined_inner(), inlined_inner(); }
APART int recurse(int depth) { return depth ? recurse(depth - 1) + sink : 0; }
APART void variable(int size) {
  volatile char *room = (char *)__builtin_alloca(size);
  room[0] = 1, leaf();
}
APART void aligned(int size) {
  alignas(64) volatile char room[64];
  *(volatile char *)__builtin_alloca(size) = room[0] = 1, leaf();
}
// Its frame is larger than those that a jump leaves behind.
APART void large() {
  volatile char room[4096];
  room[sink] = 1;
}
APART int compare(const void *, const void *) { return 0; }
APART void callback() {
  int two[2] = {0, 0};
  qsort(two, 2, sizeof *two, compare);
}
APART void plain() { inlined(), sink = recurse(2), variable(100 + sink), aligned(100 + sink), callback(); }

APART void thrower() { throw 1; }
APART void passes() { thrower(), leaf(); }
APART void exceptions() {
  for (int round = 0; round < 4; round++) {
    try {
      passes();
    } catch (int) {
    }
    if (round == 1) large();
    if (round == 2) callback();
  }
}

INLINED void inlined_thrower() { thrower(); }
APART void inlined_exception() {
  try {
    inlined_thrower();
  } catch (int) {
  }
  leaf();
}

APART void plunge(int depth) {
  volatile char room[200];
  if ((room[0] = !depth)) siglongjmp(back, 1);
  plunge(depth - 1);
}
APART void far_jump() {
  if (!sigsetjmp(back, 1)) plunge(40);
  callback();
}

APART void jumper(int depth) {
  if (!depth) siglongjmp(back, 1);
  if (depth != 2 || !sigsetjmp(back, 1)) jumper(depth - 1);
}
APART void jumps() { jumper(3), large(); }

APART void on_signal(int number) {
  leaf();
  if (number == SIGUSR2) siglongjmp(back, 1);
}
APART void raiser(int number) { raise(number), leaf(); }
APART void with_stack(char *stack, size_t size) {
  stack_t alternate = {stack, 0, size};
  struct sigaction action = {};
  action.sa_handler = on_signal, action.sa_flags = SA_ONSTACK;
  sigaltstack(&alternate, nullptr), sigaction(SIGUSR1, &action, nullptr), sigaction(SIGUSR2, &action, nullptr);
  raiser(SIGUSR1);
  if (!sigsetjmp(back, 1)) raiser(SIGUSR2);
  large();
  alternate.ss_flags = SS_DISABLE;
  sigaltstack(&alternate, nullptr);
}
APART void signals() {
  char within_the_stack[1 << 16];
  with_stack((char *)malloc(1 << 16), 1 << 16), with_stack(within_the_stack, sizeof within_the_stack);
}

static ucontext_t scheduler, fiber[2];
APART void yields(int self) { swapcontext(&fiber[self], self ? &scheduler : &fiber[1]); }
APART void first() { yields(0), leaf(); }
APART void second() { yields(1); }
APART void schedule(char *stacks, size_t size) {
  for (int i = 0; i < 2; i++) {
    getcontext(&fiber[i]);
    fiber[i].uc_stack = {stacks + (1 - i) * size, 0, size}, fiber[i].uc_link = &scheduler;
    makecontext(&fiber[i], i ? second : first, 0);
  }
  swapcontext(&scheduler, &fiber[0]), large(), swapcontext(&scheduler, &fiber[0]), large();
}
APART void fibers() {
  char within_the_stack[2 << 16];
  schedule((char *)malloc(2 << 16), 1 << 16), schedule(within_the_stack, 1 << 16);
}

APART void quits() { pthread_exit(nullptr); }
APART void is_cancelled() { pthread_cancel(pthread_self()), pthread_testcancel(); }
APART void *thread_main(void *cancel) { return cancel ? is_cancelled() : quits(), nullptr; }
APART void threads() {
  for (long cancel = 0; cancel < 2; cancel++) {
    pthread_t thread;
    pthread_create(&thread, nullptr, thread_main, (void *)cancel), pthread_join(thread, nullptr);
  }
}

APART pid_t forker() { return fork(); }
APART void forks() {
  if (forker()) wait(nullptr);
  else leaf(), exit(0);
}

APART void on_alarm(int) { leaf(), handled = handled + 1; }
APART void storm() {
  itimerval often = {{0, 200}, {0, 200}}, never = {};
  long calls = 0;
  signal(SIGALRM, on_alarm), setitimer(ITIMER_REAL, &often, nullptr);
  for (; handled < 50; calls++) large();
  setitimer(ITIMER_REAL, &never, nullptr);
  printf("%d %ld\n", handled, calls);
}

APART void on_timeout(int) { handled = handled + 1, siglongjmp(back, 1); }
APART void endless() {
  for (;;) leaf();
}
APART void timeouts() {
  itimerval soon = {{0, 0}, {0, 50}};
  signal(SIGALRM, on_timeout), sigsetjmp(back, 1);
  if (handled < 500) setitimer(ITIMER_REAL, &soon, nullptr), endless();
  large();
}

APART void deep() { sink = recurse(20000); }

#define CASE(name)                                                                                                     \
  if (!strcmp(argv[1], #name)) name()

UNSEEN int main(int, char **argv) {
  CASE(plain);
  CASE(exceptions);
  CASE(inlined_exception);
  CASE(far_jump);
  CASE(jumps);
  CASE(signals);
  CASE(fibers);
  CASE(threads);
  CASE(forks);
  CASE(storm);
  CASE(timeouts);
  CASE(deep);
}
