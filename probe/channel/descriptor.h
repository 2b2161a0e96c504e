/* Which channels a descriptor stands for. The kernel is asked at its first use, and the answer is kept until a
 * wrapper sees the number closed or replaced. */
#pragma once
#include "channel.h"

/* How the process came by a descriptor, if the probe saw it. BOUND is a socket with a port of the program's choice. */
enum origin { INHERITED, OPENED, CONNECTED, ACCEPTED, BOUND };

enum watched { WATCHES_INPUT = 1, WATCHES_OUTPUT = 2 };

struct descriptor {
  uint64_t in, out; /* the keys of what it reads and writes, or 0. A regular file has the key of its locks in `in` */
  uint32_t inode;
  uint32_t mode;   /* the mode_stamp of when the kernel was asked, or 0, and then a bit for non-blocking */
  uint8_t turn;    /* tells apart the numbers that share its place */
  uint8_t kind;    /* of a call that blocks on it; 0 until the kernel has been asked */
  uint8_t origin;  /* see above */
  uint8_t watched; /* by an epoll */
};

enum { DESCRIPTOR_PLACES = 1 << 14 };
extern HIDDEN struct descriptor descriptors[DESCRIPTOR_PLACES];

/* One more than the highest number that has been looked up. */
extern HIDDEN int descriptor_limit;

/* Changes whenever any process makes any descriptor blocking. It is never 0. */
static inline uint32_t mode_stamp(void) { return PEEK(channel_table->made_blocking) % (1U << 30) + 1; }

static inline uint8_t turn_of(int fd) { return (unsigned)fd / DESCRIPTOR_PLACES; }
static inline struct descriptor *place_of(int fd) { return &descriptors[(unsigned)fd % DESCRIPTOR_PLACES]; }

static inline bool descriptor_is_known(int fd) {
  return PEEK(place_of(fd)->kind) && PEEK(place_of(fd)->turn) == turn_of(fd);
}

/* Threads race for the entries, which at worst loses the cause of a wait. */
const struct descriptor *descriptor_look_up(int fd);

static inline const struct descriptor *descriptor_of(int fd) {
  return likely(descriptor_is_known(fd)) ? place_of(fd) : descriptor_look_up(fd);
}

/* A signalfd gives the signals of whichever process reads it. */
static inline struct channel input_of(const struct descriptor *descriptor, int fd) {
  uint64_t key = PEEK(descriptor->in);
  if (unlikely(type_of(key) == SIGNALS)) return signals_to(image.pid);
  return (struct channel){type_of(key) == LOCKED_FILE ? 0 : key, fd};
}

/* What a writer waits on, or no channel. */
static inline struct channel space_of(const struct descriptor *descriptor, int fd) {
  uint64_t key = PEEK(descriptor->out);
  return (struct channel){fills_up(key) ? key | FOR_SPACE : 0, fd};
}

/* Notes that a number has a new meaning, or none. */
void descriptor_reset(int fd, enum origin origin);
static inline void descriptor_forget(int fd) { descriptor_reset(fd, INHERITED); }
void descriptors_forget(unsigned first, unsigned last);

/* Notes that a socket has a new address or peer. */
void descriptor_changed(int fd, enum origin origin);

/* Reports whether a number still means what it did. It may have been replaced inside libc. */
bool descriptor_confirm(int fd);

/* Makes the process's epolls count as waiting on a descriptor. */
void descriptor_watch(int fd, enum watched watched);

/* The number of the one poller that the process's epolls are. */
uint8_t epoll_poller(void);

/* Reports whether no read or write on a descriptor can block, so that it need not be timed. That is said only of the
 * process's own connections, since a program that is not traced may change the mode of anything that it shares. */
bool descriptor_ask_mode(int fd);
static inline bool never_blocks(int fd) {
  const struct descriptor *place = place_of(fd);
  uint8_t origin = PEEK(place->origin);
  if ((origin != ACCEPTED && origin != CONNECTED) || PEEK(place->turn) != turn_of(fd)) return false;
  uint32_t mode = PEEK(place->mode);
  return likely(mode >> 1 == mode_stamp()) ? mode & 1 : descriptor_ask_mode(fd);
}

/* Notes that a descriptor has been made blocking, or non-blocking. */
void descriptor_mode_changed(int fd, bool blocks);

/* Reads the start of what /proc says of a descriptor. */
const char *descriptor_info(int fd, char *buffer, size_t size);

enum wait_kind kind_of_mode(mode_t mode);
