/* Any call may be interrupted by a signal, so waiters are not counted, and each signal that is sent is recorded. */
#include "channel.h"
#include "core/system.h"
#include "io/words.h"

/* The pid is as `kill` takes it: 0 is the sender's own group, and -1 every process, which is not followed. */
static void sending(pid_t pid, int signal, const void *site) {
  struct releaser by = {followed_thread(), NULL, site};
  if (!by.thread || !signal || pid == -1 || pid == INT32_MIN) return;
  if (pid <= 0) POKE(channel_table->groups_signalled, true);
  channel_release(&by, pid ? signals_to(pid) : signals_to_own_group(), pid > 0 ? WAKES_ONE : WAKES_ALL);
}

struct channel signals_to_own_group(void) {
  return signals_to(-(pid_t)KERNEL(getpgid, 0));
}

#define SENDS_SIGNAL(name, pid, signal)                                                                                \
  {                                                                                                                    \
    sending((pid_t)(pid), (int)(signal), SITE);                                                                        \
    return REAL_AS(word_function, name, NULL)(PASS);                                                                   \
  }

// clang-format off
WORD_WRAPPER(kill) SENDS_SIGNAL(kill, a, b)
WORD_WRAPPER(killpg) SENDS_SIGNAL(killpg, (int)a < 0 ? -1 : -(int)a, b)
WORD_WRAPPER(sigqueue) SENDS_SIGNAL(sigqueue, a, b)

static long wrap_tgkill(WORDS) SENDS_SIGNAL(tgkill, a, c)
EXPORT_VERSION(wrap_tgkill, tgkill, "@GLIBC_2.30");

/* Its older version answers differently for a thread that has ended, so that one is left alone. */
static long wrap_pthread_kill(WORDS) SENDS_SIGNAL(pthread_kill, image.pid, b)
EXPORT_VERSION(wrap_pthread_kill, pthread_kill, "@GLIBC_2.34");
// clang-format on
