/* Calls by which a program goes round libc, or changes what the probe is allowed to do. */
#include "channel/use.h"
#include "core/altstack.h"
#include "core/call.h"
#include "core/file.h"
#include "core/handler.h"
#include "core/sampler.h"
#include "core/system.h"
#include "fork.h"
#include "io/words.h"
#include "pthread/futex.h"
#include "pthread/life.h"
#include <sched.h>
#include <stdarg.h>
#include <sys/prctl.h>

enum { SECCOMP_SET_STRICT = 0, SECCOMP_SET_FILTER = 1 };

/* A filter may kill the program for any system call of the probe's. */
static void before_seccomp(void) {
  if (image_recording() && !image_is_mine()) return;
  image.filtered = true;
  image_stop(EPERM);
}

WORD_WRAPPER(prctl) {
  if ((int)a == PR_SET_SECCOMP && (c || b == 1)) before_seccomp();
  long result = REAL_AS(word_function, prctl, NULL)(PASS);
  if ((int)a == PR_SET_NAME && !(int)result) record_own_name((const char *)b);
  return result;
}

typedef long (*syscall_function)(long, WORDS);

static long set_action(int number, const struct kernel_action *wanted, struct kernel_action *previous, long mask_size) {
  if (number == SAMPLING_SIGNAL && image_recording() && image_is_mine())
    return sampler_set_other_handler(wanted, previous), 0;
  struct kernel_action given;
  if (image_recording() && word_is_readable((uintptr_t)wanted)) {
    given = *wanted;
    given.handler = handler_stub(given.handler);
    wanted = &given;
  }
  long result = KERNEL(rt_sigaction, number, wanted, previous, mask_size);
  if (!result && previous) previous->handler = handler_behind(previous->handler);
  return result;
}

/* It must be variadic. A named seventh argument would be the wrapper's to overwrite, and when fewer are
 * passed, its place on the stack holds a variable of the caller's. */
EXPORT long wrap_syscall(long number, ...) __asm__("syscall");
long wrap_syscall(long number, ...) {
  va_list rest;
  va_start(rest, number);
  long a = va_arg(rest, long), b = va_arg(rest, long), c = va_arg(rest, long);
  long d = va_arg(rest, long), e = va_arg(rest, long), f = va_arg(rest, long);
  va_end(rest);
  syscall_function real = REAL_AS(syscall_function, syscall, NULL);
  switch (number) {
  case SYS_futex: return traced_futex((const long[]){PASS}, SITE);
  case SYS_close: /* as libuv does, to avoid a cancellation point */
    descriptor_closing(&(struct releaser){followed_thread(), NULL, SITE}, (int)a);
    descriptor_forget((int)a);
    break;
  case SYS_clone:
    if (a & (CLONE_VM | CLONE_SETTLS | CLONE_FILES) || b) break;
#ifdef SYS_fork
    __attribute__((fallthrough));
  case SYS_fork:;
#endif
    uint64_t ticks = ticks_now();
    return after_raw_fork(real(number, PASS), ticks, SITE);
  case SYS_exit_group: image_exit(); break;
  case SYS_rt_sigaction: return with_errno(set_action((int)a, (const void *)b, (void *)c, d));
  case SYS_sigaltstack: return with_errno(altstack_set((const void *)a, (void *)b));
  case SYSTEM_CALL_SECCOMP:
    /* Libraries find out what the kernel offers by calls that are bound to fail. */
    if (((int)a == SECCOMP_SET_STRICT && !(int)b) || ((int)a == SECCOMP_SET_FILTER && c)) before_seccomp();
    break;
  default: break;
  }
  return real(number, PASS);
}

/* Afterwards the stream's path may be out of reach. */
#define GIVES_UP_ACCESS(name)                                                                                          \
  WORD_WRAPPER(name) {                                                                                                 \
    if (image_recording() && KERNEL(geteuid, 0) == 0 && image_is_mine()) file_grow_ahead();                            \
    return REAL_AS(word_function, name, NULL)(PASS);                                                                   \
  }
GIVES_UP_ACCESS(setuid)
GIVES_UP_ACCESS(seteuid)
GIVES_UP_ACCESS(setreuid)
GIVES_UP_ACCESS(setresuid)
GIVES_UP_ACCESS(chroot)
