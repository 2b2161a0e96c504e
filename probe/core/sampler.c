/* Each thread has a timer on its own CPU clock. It fires the signal that glibc keeps for itself to
 * spread setuid to all threads. glibc lets no program block, catch or wait for that signal, so the
 * program never sees a sample and cannot stop one. glibc sends
 * it by tgkill, and those are passed on to its handler. */
#include "sampler.h"
#include "altstack.h"
#include "between_polls.h"
#include "call.h"
#include "emit_gen.h"
#include "frames.h"
#include "handler.h"
#include "handler_work.h"
#include "interruption.h"
#include "module.h"
#include "stack.h"
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

enum {
  PERIOD_NANOS = 900000, /* The kernel rounds it up to its tick: 1 to 10 ms. */
  RESTORER = 0x04000000,
};

static struct kernel_action other;

DEFINE_SIGNAL_RETURN(signal_return);
HIDDEN void signal_return(void);

uint64_t recorded_cpu(struct thread *thread) {
  thread->pause.cpu_read = thread->spinning_cpu = 0;
  return cpu_nanos() - thread->pause.cpu_skipped;
}

/* The timer runs on in a pause, since nothing else would tell a thread that only computes of the resume. */
static void skip_cpu(struct thread *thread) {
  uint64_t cpu = cpu_nanos();
  if (thread->pause.cpu_read) thread->pause.cpu_skipped += cpu - thread->pause.cpu_read;
  thread->pause.cpu_read = cpu;
  pause_log(thread);
}

/* A runtime spins while it waits. Left in the CPU clock, that would hide the time that the work around it was off the
 * CPU. */
static void skip_spinning(struct thread *thread) {
  uint64_t cpu = cpu_nanos();
  /* A call that is written already may have run tasks since the last sample. */
  bool same_wait = thread->spinning_cpu && thread->status->seen > thread->status->ticks && !thread->call.written;
  if (same_wait && !is_paused(thread)) thread->pause.cpu_skipped += cpu - thread->spinning_cpu;
  thread->spinning_cpu = cpu;
}

/* The CPU clock cannot tell a thread that was preempted from one that was blocked in an untraced call. */
static void note_preemption(struct thread *thread, uint64_t ticks, const struct rusage *usage) {
  if (usage->ru_nivcsw > thread->preemptions) emit_preempted(&thread->events, ticks, usage->ru_nvcsw - thread->sleeps);
  thread->preemptions = usage->ru_nivcsw;
  thread->sleeps = usage->ru_nvcsw;
}

void sampler_record(struct thread *thread, uint64_t ticks, uint32_t stack) {
  if (is_paused(thread)) return;
  thread_catch_up(thread);
  struct addresses held = {thread->status->held, thread->status->held_count};
  struct rusage usage = {0};
  KERNEL(getrusage, RUSAGE_THREAD, &usage);
  note_preemption(thread, ticks, &usage);
  sample_detail_record(thread, ticks, &usage);
  emit_sample(&thread->events, ticks, stack, recorded_cpu(thread), held);
}

static void record_at(struct thread *thread, struct registers at, uint64_t ticks) {
  sampler_record(thread, ticks, stack_of_sample(thread, at));
}

static void sample(struct thread *thread, const ucontext_t *context) {
  struct registers at = registers_of(context);
  uint64_t now = ticks_now();
  if (between_polls_sample(thread, at.pc, now)) {
    thread->status->seen = now;
    return;
  }
  if (call_settle_at(thread, &at, now)) {
    if (thread->call.in_handler && !is_paused(thread)) return record_at(thread, at, handler_work_note(thread, now));
    if (thread->status->name || thread->call.frame == UNFRAMED) skip_spinning(thread);
    /* The sample counts only if the call turns out to have been work. */
    thread->call.sample_due = true;
    thread->status->seen = now;
    if (interrupted_by_sampling(context, thread->call.frame)) thread->call.interrupted = true;
    thread->sample_put_off = ticks_now();
    return;
  }
  if (is_paused(thread)) return skip_cpu(thread);
  /* Only once, in case the thread has jumped out of the release. */
  thread->sample_after_release = thread->releasing;
  thread->releasing = false;
  if (thread->sample_after_release) return;
  frames_settle(thread, now, at.sp);
  call_before_event(thread, now);
  record_at(thread, at, now);
}

/* A handler of the program's may do that by longjmp. */
static bool jumped_out_of_probe(const struct thread *thread, struct registers at) {
  return on_own_stack(thread, thread->busy) && on_own_stack(thread, at.sp) && at.sp > thread->busy &&
         !in_probe(at.pc) && !altstack_holds(at.sp);
}

static NOINLINE void on_tick(void *context) {
  struct thread *thread = self;
  sample_detail_read(thread, context);
  if (thread->busy) {
    if (!jumped_out_of_probe(thread, registers_of(context))) return;
    call_recover(thread);
  }
  if (PEEK(*pause_word) != thread->pause.awake_in && !thread->call.open && !thread->releasing) pause_wake(thread);
  THREAD_ENTER(thread);
  sample(thread, context);
  thread_leave(thread);
}

static void on_signal(int number, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER) {
    void (*handler)(int, siginfo_t *, void *) = PEEK(other.handler);
    if ((uintptr_t)handler > (uintptr_t)SIG_IGN) handler(number, info, context);
    return;
  }
  struct thread *thread = self, *owner = info->si_value.sival_ptr;
  /* A runtime that sets up its own thread-local storage, as Go does without cgo, leaves junk in `self`. */
  if (!thread || (owner && owner != thread) || !image_recording()) return;
  altstack_repair(context);
  if (unlikely(altstack_was_passed_over(context))) altstack_call(context, on_tick);
  else on_tick(context);
}

void sampler_claim_signal(void) {
  struct kernel_action current = {0};
  if (KERNEL(rt_sigaction, SAMPLING_SIGNAL, 0, &current, sizeof current.mask) || current.handler == on_signal) return;
  other = current;
  struct kernel_action mine = {on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | RESTORER, signal_return, UINT64_MAX};
  KERNEL(rt_sigaction, SAMPLING_SIGNAL, &mine, 0, sizeof mine.mask);
}

void sampler_set_other_handler(const void *action, void *previous) {
  struct kernel_action before = other;
  if (action) other = *(const struct kernel_action *)action;
  if (previous) *(struct kernel_action *)previous = before;
}

static void set_period(struct thread *thread, long first, long period) {
  struct itimerspec times = {.it_value.tv_nsec = first, .it_interval.tv_nsec = period};
  int timer = PEEK(thread->timer);
  if (timer != NO_TIMER) KERNEL(timer_settime, timer, 0, &times);
}

void sampler_pause(struct thread *thread) { set_period(thread, 0, 0); }

/* The first sample is due at once, so that short threads get their share. */
void sampler_resume(struct thread *thread) { set_period(thread, 10000, PERIOD_NANOS); }

void sampler_start(struct thread *thread) {
  struct sigevent event = {.sigev_value.sival_ptr = thread,
                           .sigev_signo = SAMPLING_SIGNAL,
                           .sigev_notify = SIGEV_THREAD_ID,
                           ._sigev_un._tid = thread->tid};
  uint64_t mask = 1ULL << (SAMPLING_SIGNAL - 1);
  int timer = NO_TIMER;
  sampler_claim_signal();
  KERNEL(rt_sigprocmask, SIG_UNBLOCK, &mask, 0, sizeof mask);
  if (KERNEL(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer))
    emit_gave_up(&thread->definitions, ticks_now(), text_of("a thread got no timer to sample it; raise `ulimit -i`"));
  POKE(thread->timer, timer);
  sample_detail_start(thread);
  sampler_resume(thread);
}

void sampler_stop(struct thread *thread) {
  int timer = __atomic_exchange_n(&thread->timer, NO_TIMER, __ATOMIC_RELAXED);
  if (timer != NO_TIMER) KERNEL(timer_delete, timer);
}
