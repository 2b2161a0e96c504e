#include "blocking.h"
#include "channel/descriptor.h"
#include "core/emit_gen.h"
#include <sys/resource.h>

/* A shorter call cannot have slept for long enough to matter, and is not worth asking the kernel about. */
enum { SHORTEST_SLEEP_MICROS = 10 };

/* A shorter call cannot have slept at all. */
enum { SHORTEST_WAIT_MICROS = 2 };

/* A thread also sleeps unseen, in page faults and libc's locks, so an old count would blame the wrong call. */
enum { OLDEST_COUNT_MICROS = 100 };

/* A longer call has probably slept. */
enum { LONGEST_COPY_MICROS = 1000 };

/* Preemption is counted apart, so this tells sleeping from being slow. */
static NOINLINE long voluntary_switches(void) {
  struct rusage usage;
  usage.ru_nvcsw = 0;
  KERNEL(getrusage, RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

static ALWAYS_INLINE void begin(struct blocking *blocking) {
  call_begin(&blocking->call);
  struct thread *thread = blocking->call.thread;
  if (!thread) return;
  uint64_t now = thread->status->ticks;
  if (unlikely(thread->voluntary_switches < 0 || now - thread->switches_read_at > microseconds(OLDEST_COUNT_MICROS))) {
    thread->voluntary_switches = voluntary_switches();
    thread->switches_read_at = now;
    thread->channels.switches_guessed = false;
  }
}

/* A socket that is not connected yet has no lasting entry. */
static enum wait_kind kind_of(int fd) {
  enum wait_kind kind = PEEK(descriptor_of(fd)->kind);
  return likely(kind) ? kind : KIND_SOCKET;
}

void blocking_begin(struct blocking *blocking, int kind, int fd, const void *site) {
  /* As one literal, the whole is cleared by a string instruction, which takes longer than all these stores. */
  blocking->call = (struct call){.kind = kind, .site = site};
  blocking->awaited = (struct channel){0};
  blocking->count = NULL;
  blocking->fd = kind == BY_DESCRIPTOR ? fd : -1;
  blocking->was_quick = false;
  if (!followed_thread()) return;
  if (kind == BY_DESCRIPTOR) blocking->call.kind = kind_of(fd);
  begin(blocking);
}

void blocking_begin_wait(struct blocking *blocking, const struct call *call, uint64_t key) {
  *blocking = (struct blocking){.call = *call, .fd = -1};
  blocking_count(blocking, &slot_for(key)->waiters);
  begin(blocking);
}

bool blocking_may_have_slept(const struct blocking *blocking) {
  struct thread *thread = blocking->call.thread;
  return thread && thread == followed_thread() &&
         ticks_now() - thread->status->ticks >= microseconds(SHORTEST_WAIT_MICROS);
}

struct channel blocking_signals(const struct blocking *blocking) {
  struct channel own = signals_to(image.pid);
  if (likely(!PEEK(channel_table->groups_signalled)) || blocking_saw_release(blocking, own.key)) return own;
  struct channel group = signals_to_own_group();
  return blocking_saw_release(blocking, group.key) ? group : own;
}

/* A channel that only the outside serves has no name of its own, so that a server's connections cost no definitions.
 * Anyone may send to a listener or a port, so there only a release during the call counts. */
static struct channel channel_to_name(const struct blocking *blocking) {
  struct channel channel = blocking->awaited;
  enum channel_type type = type_of(channel.key);
  if (type == NO_CHANNEL) return channel;
  if (type == SIGNALS) return blocking_signals(blocking);
  bool is_served = type == LISTENER || type == UDP_PORT ? blocking_saw_release(blocking, channel.key)
                                                        : PEEK(slot_for(channel.key)->released) != 0;
  if (is_served || is_inside(channel)) return channel;
  return (struct channel){brings_requests(channel) ? channel_key(REQUESTS, image.pid, 0) : 0, -1};
}

static void name_channel(struct blocking *blocking) {
  struct channel channel = channel_to_name(blocking);
  if (!channel.key) return;
  struct thread *thread = call_enter_to_close(&blocking->call);
  if (!thread) return;
  if (unlikely(thread->call.written)) emit_woken(&thread->events, ticks_now(), define_channel(thread, channel));
  else if (!blocking->call.in_poll && !is_paused(thread)) thread->status->object = define_channel(thread, channel);
  thread_leave(thread);
}

/* Records a call that a traced thread has ended, without a system call of the probe's. */
static NOINLINE void end_released(struct thread *thread, struct blocking *blocking, int code) {
  long switches = thread->voluntary_switches;
  name_channel(blocking);
  call_end(&blocking->call, code);
  thread->voluntary_switches = switches < 0 ? switches : switches + 1;
  thread->channels.switches_guessed = true;
}

static NOINLINE void end_long(struct thread *thread, struct blocking *blocking, int code, uint64_t now) {
  long switches = voluntary_switches();
  /* If the guess was one too high, a sleep does not show. */
  bool in_doubt = thread->channels.switches_guessed && now - thread->status->ticks > microseconds(LONGEST_COPY_MICROS);
  bool slept = switches > thread->voluntary_switches || (in_doubt && switches == thread->voluntary_switches);
  thread->switches_read_at = now;
  thread->channels.switches_guessed = false;
  if (slept) {
    if (blocking->fd >= 0 && !descriptor_confirm(blocking->fd)) {
      blocking->awaited.key = 0;
      if (thread->status->kind) thread->status->kind = kind_of(blocking->fd);
    }
    name_channel(blocking);
    call_end(&blocking->call, code);
  } else {
    call_discard(&blocking->call);
  }
  thread->voluntary_switches = switches;
}

void blocking_end(struct blocking *blocking, int code) {
  if (blocking->count) __atomic_sub_fetch(blocking->count, 1, __ATOMIC_RELAXED);
  struct thread *thread = blocking->call.thread;
  if (!thread || thread != followed_thread()) return;
  uint64_t now = ticks_now(), length = now - thread->status->ticks;
  if (likely(length < microseconds(SHORTEST_WAIT_MICROS))) return call_discard(&blocking->call);
  if (blocking->was_quick && blocking->awaited.key && blocking_saw_release(blocking, blocking->awaited.key))
    return end_released(thread, blocking, code);
  if (length < microseconds(SHORTEST_SLEEP_MICROS)) return call_discard(&blocking->call);
  end_long(thread, blocking, code, now);
}
