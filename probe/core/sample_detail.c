/* The sampling signal arrives only once the thread is back in user mode, so its context cannot show a page fault. But
 * the tick that raises it has just been added to either the user time or the system time. The kernel's raw counts of
 * those say which; getrusage's are smoothed over the thread's life. */
#include "sample_detail.h"
#include "clock.h"
#include "emit_gen.h"
#include "module.h"
#include "system.h"
#include "thread.h"

/* The calling thread's clocks, as the kernel numbers them: ~tid << 3, 4 for a thread, and 0 or 1. */
enum { USER_AND_SYSTEM_CLOCK = -4, USER_CLOCK = -3 };

/* The peak that any thread has read last. A new thread counts growth from there. */
static struct {
  pid_t pid;
  uint64_t kib;
} latest_peak;

static uint64_t rise(uint64_t *last, uint64_t now) {
  uint64_t before = *last;
  *last = now;
  return now > before ? now - before : 0;
}

static uint32_t read_kernel_percent(struct sample_detail *detail) {
  uint64_t user_time = clock_nanos(USER_CLOCK), both = clock_nanos(USER_AND_SYSTEM_CLOCK);
  uint64_t user = rise(&detail->user, user_time), system = rise(&detail->system, both - smaller(both, user_time));
  return system ? system * 100 / (user + system) : 0;
}

void sample_detail_start(struct thread *thread) {
  thread->detail = (struct sample_detail){.peak_kib = PEEK(latest_peak.pid) == image.pid ? PEEK(latest_peak.kib) : 0};
  if (thread->tid == image.pid) read_kernel_percent(&thread->detail); /* Its clocks go on across exec. */
}

void sample_detail_read(struct thread *thread, const ucontext_t *context) {
  struct sample_detail *detail = &thread->detail;
  detail->kernel_percent = read_kernel_percent(detail);
  uintptr_t pc = registers_of(context).pc;
  detail->flags = thread->releasing || in_probe(pc) ? IN_WRAPPER : 0;
  if (detail->kernel_percent && word_is_readable(pc & -sizeof(long)) && returns_from_system_call(context))
    detail->flags |= IN_SYSTEM_CALL;
}

void sample_detail_record(struct thread *thread, uint64_t ticks, const struct rusage *usage) {
  struct sample_detail *detail = &thread->detail;
  uint64_t faults = rise(&detail->faults, usage->ru_minflt + usage->ru_majflt), grown = 0;
  if (detail->kernel_percent) {
    grown = rise(&detail->peak_kib, usage->ru_maxrss);
    POKE(latest_peak.kib, detail->peak_kib);
    POKE(latest_peak.pid, image.pid);
  }
  if (detail->flags || detail->kernel_percent)
    emit_sample_detail(&thread->events, ticks, detail->flags, detail->kernel_percent, faults, grown);
  detail->flags = detail->kernel_percent = 0;
}
