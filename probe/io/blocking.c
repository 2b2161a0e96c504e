#include "blocking.h"
#include <sys/resource.h>
#include <sys/stat.h>

/* A shorter call cannot have slept for long enough to matter, and is not worth asking the kernel about. */
enum { SHORTEST_SLEEP_MICROS = 10 };

/* A thread also sleeps unseen, in page faults and libc's locks, so an old count would blame the wrong call. */
enum { OLDEST_COUNT_MICROS = 100 };

/* Only a call that never ends relies on these: one that ends asks again. */
static uint8_t descriptor_kinds[1 << 16];

static uint8_t *remembered_kind(int fd) { return &descriptor_kinds[(unsigned)fd % COUNT(descriptor_kinds)]; }

void descriptor_forget(int fd) {
  if (PEEK(*remembered_kind(fd))) POKE(*remembered_kind(fd), 0);
}

enum wait_kind kind_of_mode(mode_t mode) {
  if (S_ISREG(mode) || S_ISBLK(mode) || S_ISDIR(mode)) return KIND_FILE;
  if (S_ISSOCK(mode)) return KIND_SOCKET;
  if (S_ISFIFO(mode)) return KIND_PIPE;
  return S_ISCHR(mode) ? KIND_TERMINAL : KIND_POLL; /* eventfd, timerfd, inotify and their like */
}

static NOINLINE enum wait_kind ask_kind(int fd) {
  struct stat info = {0};
  enum wait_kind kind = KERNEL(fstat, fd, &info) ? KIND_CALL : kind_of_mode(info.st_mode);
  POKE(*remembered_kind(fd), kind);
  return kind;
}

/* Preemption is counted apart, so this tells sleeping from being slow. */
static NOINLINE long voluntary_switches(void) {
  struct rusage usage = {0};
  KERNEL(getrusage, RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

void blocking_begin(struct blocking *blocking, int kind, int fd, const void *site) {
  struct thread *thread = followed_thread();
  blocking->call.thread = NULL;
  if (!thread) return;
  blocking->fd = kind == BY_DESCRIPTOR ? fd : -1;
  if (kind == BY_DESCRIPTOR && unlikely(!(kind = PEEK(*remembered_kind(fd))))) kind = ask_kind(fd);
  blocking->call = (struct call){.kind = kind, .site = site};
  call_begin(&blocking->call);
  if (!blocking->call.thread) return;
  uint64_t now = thread->status->ticks;
  if (unlikely(thread->voluntary_switches < 0 || now - thread->switches_read_at > microseconds(OLDEST_COUNT_MICROS))) {
    thread->voluntary_switches = voluntary_switches();
    thread->switches_read_at = now;
  }
}

void blocking_end(struct blocking *blocking, int code) {
  struct thread *thread = blocking->call.thread;
  if (!thread || thread != followed_thread()) return;
  uint64_t now = ticks_now();
  if (likely(now - thread->status->ticks < microseconds(SHORTEST_SLEEP_MICROS))) return call_discard(&blocking->call);
  long switches = voluntary_switches();
  thread->switches_read_at = now;
  if (switches == thread->voluntary_switches) return call_discard(&blocking->call);
  if (blocking->fd >= 0 && thread->status->kind) thread->status->kind = ask_kind(blocking->fd);
  call_end(&blocking->call, code);
  thread->voluntary_switches = switches;
}
