/* Older kernels fire a CPU timer inside a system call, which then fails with EINTR. The wrapper repeats it, unless a
 * handler of the program's has run too. Newer ones fire it only on the way back to user space. */
#include "interruption.h"
#include "sampler.h"
#include <signal.h>

/* Room for libc's frames under a wrapper, but not for a signal's: a handler's calls are not the wrapper's. */
enum { LIBC_FRAMES = 768 };

static bool timers_interrupt_calls;

static unsigned read_version_part(const char **at) {
  unsigned part = 0;
  for (; **at >= '0' && **at <= '9'; ++*at) part = part * 10 + (**at - '0');
  if (**at == '.') ++*at;
  return part;
}

void interruptions_start(const char *kernel_release) {
  unsigned major = read_version_part(&kernel_release), minor = read_version_part(&kernel_release);
  timers_interrupt_calls = major < 5 || (major == 5 && minor < TIMERS_WAIT_SINCE_LINUX_5);
}

static bool other_signal_is_due(const ucontext_t *context) {
  uint64_t pending = 0;
  KERNEL(rt_sigpending, &pending, sizeof pending);
  return pending & ~context->uc_sigmask.__val[0] & ~(1ULL << (SAMPLING_SIGNAL - 1));
}

bool interrupted_by_sampling(const ucontext_t *context, const void *frame) {
  return timers_interrupt_calls && interrupted_system_call(context) &&
         (uintptr_t)frame - registers_of(context).sp < LIBC_FRAMES && !other_signal_is_due(context);
}
