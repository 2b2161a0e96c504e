/* A channel is one direction of something that the kernel carries between threads, such as a pipe or a connection.
 * Both sides work out the same key for it by themselves, so nothing is added to what the program sends. */
#pragma once
#include "core/call.h"
#include "table.h"

enum channel_type {
  NO_CHANNEL,
  PIPE,
  EVENT_FD,
  CONNECTION,
  SOCKET_PAIR,
  LISTENER,
  UDP_PORT,
  UNIX_DATAGRAMS,
  POSIX_QUEUE,
  SYSTEM_V_QUEUE,
  SYSTEM_V_SEMAPHORE,
  SIGNALS,
  LOCKED_FILE,
  REQUESTS,        /* stands for all of a process's listeners and accepted connections that only the outside serves */
  UNKNOWN_CHANNEL, /* something that traced threads may serve, in a way that the probe cannot follow */
};

/* A key is a hash, then the type, and last this bit. Readers wait on the plain key, and writers on the one with it. */
enum { FOR_SPACE = 1, TYPE_BITS = 4 };

struct channel {
  uint64_t key; /* 0 for none */
  int handle;   /* what its name is found from: a descriptor, a pid or a System V id */
};

static inline uint64_t channel_key(enum channel_type type, uint64_t first, uint64_t second) {
  return (hash_with(hash_with(type, first), second) << TYPE_BITS | type) << 1;
}

static inline enum channel_type type_of(uint64_t key) { return key >> 1 & ((1 << TYPE_BITS) - 1); }

/* Whether a write can block until the other side reads. */
static inline bool fills_up(uint64_t key) {
  const unsigned types =
      1 << PIPE | 1 << CONNECTION | 1 << SOCKET_PAIR | 1 << UNIX_DATAGRAMS | 1 << POSIX_QUEUE | 1 << SYSTEM_V_QUEUE;
  return types >> type_of(key) & 1;
}

/* All signals to a process are one channel. So are those to a process group, whose id is negative as for `kill`. */
static inline struct channel signals_to(pid_t pid) { return (struct channel){channel_key(SIGNALS, pid, 0), pid}; }

struct channel signals_to_own_group(void);

/* Returns the channel's id as an object. Call it inside the probe. */
uint32_t define_channel(struct thread *thread, struct channel channel);

/* The same, from outside it. */
uint32_t channel_object(struct thread *thread, struct channel channel);

/* Whether a wait that no traced thread was seen to end is still worth its channel's name. */
bool is_inside(struct channel channel);

/* Whether a channel brings a server its requests: a listener, a connection from one, or a UDP port that it chose. */
bool brings_requests(struct channel channel);

/* The thread that may end waits, and where. `call` is the call that it has just opened for that, or NULL. */
struct releaser {
  struct thread *thread;
  const struct call *call;
  const void *site;
};

/* How many waits a release may end. A hang-up, unlike a write, is for all. */
enum wakes { WAKES_ALL, WAKES_ONE };

/* Records a release that is about to happen. Afterwards would not do, as a write may block for good. */
void channel_release(const struct releaser *by, struct channel channel, enum wakes wakes);

static inline void release_if_awaited(const struct releaser *by, struct channel channel, enum wakes wakes) {
  if (unlikely(has_waiters(channel.key))) channel_release(by, channel, wakes);
}

/* Whether the probe may read memory that the program hands to the kernel, which would only return EFAULT. */
bool can_inspect(const struct thread *thread, const void *start, size_t size);
