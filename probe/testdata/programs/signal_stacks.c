/* Programs whose stacks have no room for a sample, or that rely on where their handlers run. */
#include "cases.h"
#include <setjmp.h>
#include <stdint.h>
#include <ucontext.h>

#define AUTO_DISARM (int)(1U << 31)

/* A stack of `size` bytes over memory that shows an overflow. */
static char arena[256 << 10] __attribute__((aligned(4096)));
static stack_t guarded_stack(size_t size) { return (stack_t){.ss_sp = arena + sizeof arena - size, .ss_size = size}; }

static void check_guard(stack_t stack) {
  for (char *byte = arena; byte < (char *)stack.ss_sp; byte++) CHECK(!*byte);
}

static int is_within(stack_t stack, const volatile void *address) {
  return (uintptr_t)address - (uintptr_t)stack.ss_sp < stack.ss_size;
}

static void handle_on_stack(int number, void (*handler)(int)) {
  CHECK(!sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL));
}

/* The loader binds the calls of compute here, where there is room. */
static void bind_calls(void) { millis_of(CLOCK_MONOTONIC); }

static ucontext_t home, away;

CASE(ucontext_fiber) {
  bind_calls();
  getcontext(&away);
  away.uc_stack = guarded_stack(1024);
  away.uc_link = &home;
  makecontext(&away, compute, 0);
  swapcontext(&home, &away);
  check_guard(away.uc_stack);
}

void call_on_stack(void (*function)(void), void *top);
#ifdef __x86_64__
__asm__(".text; call_on_stack: push %rbx; mov %rsp, %rbx; mov %rsi, %rsp; call *%rdi; mov %rbx, %rsp; pop %rbx; ret");
#else
__asm__(".text; call_on_stack: stp x19, x30, [sp, -16]!; mov x19, sp; mov sp, x1; blr x0; mov sp, x19;"
        "ldp x19, x30, [sp], 16; ret");
#endif

static void run_tight_fiber(void) {
  bind_calls();
  call_on_stack(compute, arena + sizeof arena);
  check_guard(guarded_stack(1024));
}

THREAD(fiber_host) { run_tight_fiber(); }

CASE(assembly_fiber) {
  run_tight_fiber();
  pthread_join(start(fiber_host), NULL);
  pid_t child = fork();
  if (!child) run_tight_fiber(), _exit(0);
  reap(child);
}

CASE(after_disabling) {
  stack_t stack = guarded_stack(64 << 10), none = {.ss_flags = SS_DISABLE};
  CHECK(!sigaltstack(&stack, NULL) && !sigaltstack(&none, NULL) && !syscall(SYS_sigaltstack, &none, NULL));
  run_tight_fiber();
}

/* The probe notices that at the next sample. */
CASE(after_direct_disabling) {
  CHECK(!unseen_call(SYS_sigaltstack, (long)&(stack_t){.ss_flags = SS_DISABLE}, 0, 0));
  compute();
  run_tight_fiber();
}

/* The kernel then puts each sample's frame on that stack, which has room for nothing more. */
CASE(direct_alternate_stack) {
  stack_t stack = guarded_stack(sysconf(_SC_MINSIGSTKSZ) + 256);
  CHECK(!unseen_call(SYS_sigaltstack, (long)&stack, 0, 0));
  compute();
  check_guard(stack);
}

/* A program that gets no signal may put the memory to other use. */
CASE(abandoned_alternate_stack) {
  stack_t stack = guarded_stack(128 << 10);
  CHECK(!sigaltstack(&stack, NULL));
  compute();
  check_guard(guarded_stack(0));
}

static void compute_and_write(int number) { compute(), CHECK(write(1, "x", 1) == 1 && number); }

CASE(small_alternate_stack) {
  stack_t stack = guarded_stack(sysconf(_SC_MINSIGSTKSZ) + 1024);
  bind_calls();
  CHECK(!write(1, "", 0) && !sigaltstack(&stack, NULL));
  handle_on_stack(SIGUSR1, compute_and_write);
  raise(SIGUSR1);
  check_guard(stack);
}

static stack_t expected;
static volatile int handled;

static void check_place(int number, siginfo_t *info, void *context) {
  stack_t seen = {0};
  CHECK(info->si_signo == number && is_within(expected, &seen) && is_within(expected, context));
  CHECK(!sigaltstack(NULL, &seen) && seen.ss_flags == SS_ONSTACK && sigaltstack(&expected, NULL) && errno == EPERM);
  if (number == SIGUSR1) raise(SIGUSR2);
  else compute();
  sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGURG);
  handled++;
}

CASE(handler_on_its_stack) {
  struct sigaction action = {.sa_sigaction = check_place, .sa_flags = SA_ONSTACK | SA_SIGINFO};
  sigset_t mask;
  expected = guarded_stack(64 << 10);
  CHECK(!sigaltstack(&expected, NULL) && !sigaction(SIGUSR1, &action, NULL) && !sigaction(SIGUSR2, &action, NULL));
  raise(SIGUSR1);
  CHECK(handled == 2 && !sigprocmask(SIG_BLOCK, NULL, &mask) && sigismember(&mask, SIGURG));
}

static void fill_alternate_stack(int number) {
  volatile char here, rest[(const char *)&here - (char *)expected.ss_sp - 1024];
  rest[0] = (char)number;
  compute();
  CHECK(rest[0] == number);
}

CASE(full_alternate_stack) {
  bind_calls();
  expected = guarded_stack(128 << 10);
  CHECK(!sigaltstack(&expected, NULL));
  handle_on_stack(SIGUSR1, fill_alternate_stack);
  raise(SIGUSR1);
  check_guard(expected);
}

static void use_a_megabyte(int number) {
  volatile char used[1 << 20];
  for (size_t i = 0; i < sizeof used; i += 512) used[i] = (char)number;
  compute();
}

CASE(deep_handler_without_one) {
  handle_on_stack(SIGUSR1, use_a_megabyte);
  raise(SIGUSR1);
}

static void switch_away(int number) {
  volatile int kept = number;
  stack_t seen;
  CHECK(!sigaltstack(NULL, &seen) && seen.ss_flags == SS_DISABLE);
  swapcontext(&away, &home);
  handled = kept;
}

CASE(disarmed_in_handler) {
  static char fiber_stack[64 << 10];
  stack_t stack = guarded_stack(64 << 10), seen;
  stack.ss_flags = AUTO_DISARM;
  if (unseen_call(SYS_sigaltstack, (long)&stack, 0, 0) == -EINVAL) return compute(); /* qemu lacks the flag. */
  CHECK(!unseen_call(SYS_sigaltstack, (long)&(stack_t){.ss_flags = SS_DISABLE}, 0, 0));
  compute();
  CHECK(!sigaltstack(&stack, NULL));
  handle_on_stack(SIGUSR1, switch_away);
  getcontext(&home);
  home.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = sizeof fiber_stack};
  home.uc_link = &away;
  makecontext(&home, compute, 0);
  raise(SIGUSR1);
  CHECK(handled == SIGUSR1 && !sigaltstack(NULL, &seen) && seen.ss_flags == AUTO_DISARM);
}

/* GNU Pth and QEMU make a coroutine by taking a signal on its stack, and later jump back into the handler. */
static jmp_buf coroutines[2], scheduler;

static void become_coroutine(int number) {
  volatile int own = handled;
  if (!_setjmp(coroutines[own])) return;
  printf("coroutine %d of signal %d\n", own, number);
  _longjmp(scheduler, 1);
}

CASE(coroutines_by_signal) {
  enum { SIZE = 24 << 10 };
  sigset_t none, blocked;
  sigemptyset(&none), sigemptyset(&blocked), sigaddset(&blocked, SIGUSR1);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  handle_on_stack(SIGUSR1, become_coroutine);
  for (handled = 0; handled < 2; handled++) {
    CHECK(!sigaltstack(&(stack_t){.ss_sp = arena + handled * SIZE, .ss_size = SIZE}, NULL));
    raise(SIGUSR1);
    sigsuspend(&none);
    compute();
  }
  CHECK(!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL));
  for (handled = 0; handled < 2; handled++)
    if (!_setjmp(scheduler)) _longjmp(coroutines[handled], 1);
}

static sigjmp_buf landing;
static void give_up(int number) { siglongjmp(landing, number); }

static NOINLINE int descend(int depth) {
  volatile char frame[1024];
  frame[0] = (char)depth;
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void *diver(void *unused) {
  stack_t stack = guarded_stack(64 << 10);
  CHECK(!sigaltstack(&stack, NULL));
  for (volatile int i = 0; i < 3; i++)
    if (!sigsetjmp(landing, 1)) descend(0);
  compute();
  return unused;
}

CASE(overflow_is_caught) {
  pthread_t thread;
  handle_on_stack(SIGSEGV, give_up);
  CHECK(!pthread_create(&thread, NULL, diver, NULL) && !pthread_join(thread, NULL));
}

static void ask(const stack_t *wanted) {
  stack_t seen = {0};
  int result = sigaltstack(wanted, &seen);
  printf("%d: %d %x %zu\n", result ? errno : 0, seen.ss_sp == arena, seen.ss_flags, seen.ss_size);
}

CASE(same_answers) {
  ask(NULL);
  ask(&(stack_t){.ss_sp = arena, .ss_size = 100});
  ask(&(stack_t){.ss_sp = arena, .ss_size = 8192, .ss_flags = 64});
  ask((const stack_t *)8);
  ask(&(stack_t){.ss_sp = arena, .ss_size = 8192});
  ask(&(stack_t){.ss_sp = arena, .ss_size = 8192, .ss_flags = SS_DISABLE});
  ask(NULL);
  compute();
}
