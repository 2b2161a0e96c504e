#include "channel.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/stack.h"
#include "core/system.h"
#include "socket.h"
#include <unistd.h>

static void append_numbered(struct builder *out, const char *text, int number) {
  append(out, text);
  append_number(out, (unsigned)number, 10);
}

static void append_path(struct builder *out, int fd) {
  char link[48];
  struct builder path = builder_on(link, sizeof link);
  append_numbered(&path, "/proc/thread-self/fd/", fd);
  long size = KERNEL(readlinkat, AT_FDCWD, link, out->at, out->end - out->at);
  if (failed(size)) append_numbered(out, "descriptor ", fd);
  else out->at += size;
}

static void append_name(struct builder *out, struct channel channel) {
  switch (type_of(channel.key)) {
  case EVENT_FD: return append_numbered(out, "the eventfd at descriptor ", channel.handle);
  case SOCKET_PAIR:
  case CONNECTION:
  case LISTENER:
  case UDP_PORT:
  case UNIX_DATAGRAMS: return append_socket_name(out, channel);
  case SYSTEM_V_QUEUE: return append_numbered(out, "message queue ", channel.handle);
  case SYSTEM_V_SEMAPHORE: return append_numbered(out, "semaphore set ", channel.handle);
  case SIGNALS:
    if (channel.handle < 0) return append_numbered(out, "signals to process group ", -channel.handle);
    return append_numbered(out, "signals to process ", channel.handle);
  case REQUESTS: return append(out, "requests from outside");
  case UNKNOWN_CHANNEL: return append(out, "a descriptor that cannot be followed");
  default: return append_path(out, channel.handle);
  }
}

bool brings_requests(struct channel channel) {
  if (channel.key & FOR_SPACE) return false;
  switch (type_of(channel.key)) {
  case LISTENER: return true;
  case CONNECTION: return PEEK(place_of(channel.handle)->origin) == ACCEPTED;
  case UDP_PORT: return PEEK(place_of(channel.handle)->origin) == BOUND;
  default: return false;
  }
}

static unsigned sort_of(struct channel channel) {
  switch (type_of(channel.key)) {
  /* A pipe from the outside is one of the standard streams. */
  case PIPE: return channel.handle > STDERR_FILENO ? CHANNEL_PRIVATE : CHANNEL_STREAM;
  case CONNECTION: return brings_requests(channel) ? CHANNEL_REQUESTS : CHANNEL_STREAM;
  case REQUESTS: return CHANNEL_REQUESTS;
  case EVENT_FD:
  case SOCKET_PAIR:
  case UNKNOWN_CHANNEL: return CHANNEL_PRIVATE;
  case SIGNALS: return CHANNEL_SIGNALS;
  case SYSTEM_V_SEMAPHORE:
  case LOCKED_FILE: return CHANNEL_LOCK;
  default: return CHANNEL_PUBLIC;
  }
}

bool is_inside(struct channel channel) {
  unsigned sort = sort_of(channel);
  return sort == CHANNEL_PRIVATE || sort == CHANNEL_SIGNALS;
}

static NOINLINE uint32_t define_new_channel(struct thread *thread, struct channel channel) {
  char *text = (char *)thread->pcs;
  struct builder name = builder_on(text, sizeof thread->pcs);
  append_name(&name, channel);
  uint32_t id = definition_new_id();
  emit_channel(&thread->definitions, ticks_now(), id, channel.key, sort_of(channel),
               (struct text){text, name.at - text});
  return id;
}

uint32_t define_channel(struct thread *thread, struct channel channel) {
  uint64_t hash = hash_with(definition_hash('C'), channel.key);
  uint32_t id = definition_find(hash);
  if (unlikely(!id)) definition_remember(hash, id = define_new_channel(thread, channel));
  return id;
}

uint32_t channel_object(struct thread *thread, struct channel channel) {
  THREAD_ENTER(thread);
  uint32_t id = define_channel(thread, channel);
  thread_leave(thread);
  return id;
}

void channel_release(const struct releaser *by, struct channel channel, enum wakes wakes) {
  struct thread *thread = by->thread;
  if (!thread || thread != traced_thread()) return;
  uint64_t ticks;
  uint32_t stack;
  if (likely(by->call && !by->call->in_poll && !thread->call.written)) {
    /* The call has its time and its stack already. It stays unwritten, since it may not block. */
    THREAD_ENTER(thread);
    thread_catch_up(thread);
    ticks = thread->status->ticks;
    stack = thread->status->stack;
  } else {
    ticks = event_begin(thread);
    stack = by->site ? stack_or_site(thread, by->site, ticks) : stack_whole(thread);
  }
  POKE(slot_for(channel.key)->released, ticks);
  emit_release(&thread->events, ticks, define_channel(thread, channel), stack, wakes);
  thread_leave(thread);
}

bool can_inspect(const struct thread *thread, const void *start, size_t size) {
  uintptr_t first = (uintptr_t)start, last = first + size - 1, sp = registers_here().sp;
  if (!size || (on_own_stack(thread, sp) && first > sp && last >= first && on_own_stack(thread, last))) return true;
  for (uintptr_t page = first / PAGE * PAGE; page <= last; page += PAGE)
    if (!word_is_readable(page)) return false;
  return last >= first;
}
