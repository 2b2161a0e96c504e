/* Calls that may block in the kernel. One is recorded only if the thread really went to sleep in it. */
#pragma once
#include "channel/channel.h"

/* As a call's kind, it stands for the kind of its descriptor. */
enum { BY_DESCRIPTOR = KIND_WORK };

struct blocking {
  struct call call;
  struct channel awaited;
  uint32_t *count; /* of waiters, which includes this call; or NULL */
  int fd;          /* negative unless the kind is the descriptor's */
  bool was_quick;  /* unless it slept, so that a release during it shows that it did */
};

void blocking_begin(struct blocking *blocking, int kind, int fd, const void *site);

/* The same for a wait whose object is known already. It is counted among the waiters on `key`. */
void blocking_begin_wait(struct blocking *blocking, const struct call *call, uint64_t key);

void blocking_end(struct blocking *blocking, int code);

static inline void blocking_count(struct blocking *blocking, uint32_t *count) {
  __atomic_add_fetch(blocking->count = count, 1, __ATOMIC_SEQ_CST);
}

/* Says which channel the call may wait on. The first one holds. */
static inline void blocking_await(struct blocking *blocking, struct channel channel) {
  if (!channel.key || !blocking->call.thread || blocking->count) return;
  blocking->awaited = channel;
  blocking_count(blocking, &slot_for(channel.key)->waiters);
}

/* Whether a channel has been released since the call began. */
static inline bool blocking_saw_release(const struct blocking *blocking, uint64_t key) {
  struct thread *thread = blocking->call.thread;
  return thread && thread == followed_thread() && PEEK(slot_for(key)->released) >= thread->status->ticks;
}

/* The channel of the signals that may have ended the call: the process's own, or else its group's. */
struct channel blocking_signals(const struct blocking *blocking);

/* Whether the call has lasted long enough to have slept, and will be recorded if it did. */
bool blocking_may_have_slept(const struct blocking *blocking);
