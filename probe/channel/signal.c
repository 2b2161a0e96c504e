/* Any call may be interrupted by a signal, so waiters are not counted, and each signal that is sent is recorded. */
#include "channel.h"
#include "io/words.h"

static void sending(pid_t pid, int signal, const void *site) {
  struct releaser by = {followed_thread(), NULL, site};
  if (by.thread && pid > 0 && signal) channel_release(&by, signals_to(pid), WAKES_ONE);
}

#define SENDS_SIGNAL(name, pid, signal)                                                                                \
  {                                                                                                                    \
    sending((pid_t)(pid), (int)(signal), SITE);                                                                        \
    return REAL_AS(word_function, name, NULL)(PASS);                                                                   \
  }

// clang-format off
WORD_WRAPPER(kill) SENDS_SIGNAL(kill, a, b)
WORD_WRAPPER(sigqueue) SENDS_SIGNAL(sigqueue, a, b)

static long wrap_tgkill(WORDS) SENDS_SIGNAL(tgkill, a, c)
EXPORT_VERSION(wrap_tgkill, tgkill, "@GLIBC_2.30");

/* Its older version answers differently for a thread that has ended, so that one is left alone. */
static long wrap_pthread_kill(WORDS) SENDS_SIGNAL(pthread_kill, image.pid, b)
EXPORT_VERSION(wrap_pthread_kill, pthread_kill, "@GLIBC_2.34");
// clang-format on
