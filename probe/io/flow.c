#include "flow.h"
#include "aside.h"
#include "core/emit_gen.h"
#include "core/settings.h"
#include "streams.h"
#include "unseen.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>

enum operation { READ, WRITE, SYNC, OPEN, CLOSE };
enum argument { NONE, A, B, C };

/* Where each flow has its descriptors, and whether /proc/PID/io counts its bytes. */
static const struct shape {
  uint8_t from, to;
  bool counted;
} shapes[] = {
    [READS] = {A, NONE, true},          [WRITES] = {NONE, A, true},
    [READS_WORD] = {A, NONE, true},     [WRITES_WORD] = {NONE, A, true},
    [RECEIVES] = {A, NONE, false},      [SENDS] = {NONE, A, false},
    [RECEIVES_MANY] = {A, NONE, false}, [SENDS_MANY] = {NONE, A, false},
    [SENDS_FILE] = {B, A, true},        [COPIES] = {A, C, true},
    [SPLICES] = {A, C, false},          [TEES] = {A, B, false},
    [SYNCS] = {NONE, A, false},         [CLOSES] = {NONE, A, false},
};

bool io_watched;

void flow_begin(struct flowing *flowing, enum flow flow, int a, long b, int c) {
  struct thread *thread = followed_thread(); /* The call may outlast a pause. */
  if (flow == MAPS_PIPE) flow = thread && (KERNEL(fcntl, a, F_GETFL) & O_ACCMODE) == O_RDONLY ? RECEIVES : SENDS;
  *flowing = (struct flowing){.flow = flow, .thread = thread, .fd = a, .messages = b};
  if (!thread) return;
  const int fds[] = {[NONE] = -1, [A] = a, [B] = (int)b, [C] = c};
  THREAD_ENTER(thread);
  flowing->from = identify(thread, fds[shapes[flow].from]);
  flowing->to = identify(thread, fds[shapes[flow].to]);
  thread_leave(thread);
}

/* Returns a count of bytes or a descriptor, and -1 if the call failed. Half of an int's register is junk. */
static long outcome_of(const struct flowing *flowing, long result) {
  switch (flowing->flow) {
  case READS_WORD:
  case WRITES_WORD: return (int)result ? -1 : (long)sizeof(uint64_t);
  case RECEIVES_MANY:
  case SENDS_MANY: {
    long bytes = (int)result < 0 ? -1 : 0;
    for (int i = 0; i < (int)result; i++) bytes += ((const struct mmsghdr *)flowing->messages)[i].msg_len;
    return bytes;
  }
  case SYNCS:
  case OPENS:
  case CLOSES: return (int)result;
  case OPENS_STREAM: return result ? ((FILE *)result)->_fileno : -1;
  default: return result;
  }
}

static ALWAYS_INLINE void write_events(struct thread *thread, const struct flowing *flowing, enum operation second,
                                       long outcome, const void *site, uint64_t ticks) {
  const struct identity *from = &flowing->from, *to = &flowing->to;
  if (!from->name && !to->name) return;
  uint32_t stack = aside_stack(thread, site);
  uint64_t bytes = outcome > 0 ? outcome : 0, code = outcome < 0 ? errno : 0;
  uint64_t reading = !from->name ? 0 : to->name ? flowing->nanos / 2 : flowing->nanos;
  if (from->name) emit_io(&thread->events, ticks, READ, from->name, from->kind, stack, bytes, reading, code);
  if (to->name)
    emit_io(&thread->events, ticks, second, to->name, to->kind, stack, bytes, flowing->nanos - reading, code);
}

void flow_end(struct flowing *flowing, long result, const void *site) {
  enum flow flow = flowing->flow;
  long outcome = outcome_of(flowing, result);
  bool opens = flow == OPENS || flow == OPENS_STREAM;
  if (opens || flow == CLOSES) identity_forget(opens ? (int)outcome : flowing->fd);
  struct thread *thread = flowing->thread;
  if (!thread || thread != followed_thread()) return;
  if (shapes[flow].counted && outcome > 0)
    unseen_explain(thread, flowing->from.name ? outcome : 0, flowing->to.name ? outcome : 0);
  if (!traced_thread()) return;
  uint64_t ticks = aside_begin(thread);
  if (opens) flowing->to = identify(thread, (int)outcome);
  enum operation operation = opens ? OPEN : flow == CLOSES ? CLOSE : flow == SYNCS ? SYNC : WRITE;
  write_events(thread, flowing, operation, opens ? 0 : outcome, site, ticks);
  thread_leave(thread);
}

static void image_begins(struct thread *thread, bool forked) {
  if (likely(!(io_watched = setting_number("io=", 0)))) return;
  static bool sees_streams;
  if (!forked) sees_streams = streams_watch();
  unseen_image_start();
  emit_watching(&thread->definitions, ticks_now(), true, 0, 0);
  if (!sees_streams)
    emit_gave_up(&thread->definitions, ticks_now(),
                 text_of("--io cannot see stdio in this libc; count those bytes with strace"));
}

static void thread_start(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  if (unlikely(io_watched)) unseen_thread_start(thread);
}

AREA(.image_start = image_begins, .thread_start = thread_start, .thread_end = unseen_thread_end);
