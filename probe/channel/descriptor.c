#include "descriptor.h"
#include "core/area.h"
#include "core/system.h"
#include "socket.h"
#include <sys/stat.h>
#include <sys/statfs.h>

struct descriptor descriptors[DESCRIPTOR_PLACES];
int descriptor_limit;
static uint8_t own_poller;

enum wait_kind kind_of_mode(mode_t mode) {
  if (S_ISREG(mode) || S_ISBLK(mode) || S_ISDIR(mode)) return KIND_FILE;
  if (S_ISSOCK(mode)) return KIND_SOCKET;
  if (S_ISFIFO(mode)) return KIND_PIPE;
  return S_ISCHR(mode) ? KIND_TERMINAL : KIND_POLL; /* eventfd, timerfd, inotify and their like */
}

static void name_in_proc(char *path, size_t size, const char *folder, int fd) {
  struct builder out = builder_on(path, size);
  append(&out, "/proc/thread-self/");
  append(&out, folder);
  append_number(&out, fd, 10);
}

const char *descriptor_info(int fd, char *buffer, size_t size) {
  char path[48];
  name_in_proc(path, sizeof path, "fdinfo/", fd);
  return read_start(path, buffer, size).bytes;
}

/* All eventfds have one inode. Before Linux 5.2 they have no id either, and then only threads can be matched. */
static NOINLINE uint64_t eventfd_key(int fd) {
  char info[192];
  for (const char *at = descriptor_info(fd, info, sizeof info); *at; at++) {
    const char *digits = after_prefix(at, "eventfd-id: ");
    if (digits) return channel_key(EVENT_FD, 0, number_at(digits));
  }
  return channel_key(EVENT_FD, image.pid, fd);
}

static NOINLINE uint64_t anonymous_key(int fd) {
  char path[48], name[32] = {0};
  name_in_proc(path, sizeof path, "fd/", fd);
  KERNEL(readlinkat, AT_FDCWD, path, name, sizeof name - 1);
  if (contains(name, "eventfd")) return eventfd_key(fd);
  /* A pidfd tells of a child's end, as SIGCHLD does. */
  if (contains(name, "signalfd") || contains(name, "pidfd")) return signals_to(image.pid).key;
  if (contains(name, "timerfd") || contains(name, "notify")) return 0;
  return channel_key(UNKNOWN_CHANNEL, image.pid, 0);
}

/* A POSIX message queue looks like a regular file, always of one size. */
static NOINLINE bool is_queue(int fd, off_t size) {
  enum { QUEUE_SIZE = 80, QUEUE_FILE_SYSTEM = 0x19800202 };
  struct statfs info = {0};
  return size == QUEUE_SIZE && !KERNEL(fstatfs, fd, &info) && info.f_type == QUEUE_FILE_SYSTEM;
}

/* Fills in all but the keys of a socket or an anonymous inode, which take more stack to find. */
static NOINLINE bool describe_inode(int fd, struct descriptor *found) {
  struct stat info = {0};
  if (KERNEL(fstat, fd, &info)) return false;
  found->inode = info.st_ino;
  found->kind = kind_of_mode(info.st_mode);
  if (found->kind == KIND_PIPE) found->in = found->out = channel_key(PIPE, info.st_dev, info.st_ino);
  if (found->kind != KIND_FILE) return true;
  if (is_queue(fd, info.st_size)) found->in = found->out = channel_key(POSIX_QUEUE, info.st_dev, info.st_ino);
  else found->in = channel_key(LOCKED_FILE, info.st_dev, info.st_ino);
  return true;
}

static void watch_channels(const struct descriptor *descriptor, int fd) {
  uint8_t watched = PEEK(descriptor->watched);
  struct channel input = input_of(descriptor, fd), space = space_of(descriptor, fd);
  if (watched & WATCHES_INPUT && input.key) watch(input.key, epoll_poller());
  if (watched & WATCHES_OUTPUT && space.key) watch(space.key, epoll_poller());
}

/* A child inherits the epolls' members, but takes a number of its own. Else all of a server's workers would write to
 * one cache line at each poll. */
static NOINLINE uint8_t take_epoll_poller(void) {
  uint8_t number = poller_number(&own_poller);
  for (int fd = 0; fd < PEEK(descriptor_limit); fd++)
    if (descriptor_is_known(fd)) watch_channels(place_of(fd), fd);
  return number;
}

uint8_t epoll_poller(void) {
  uint8_t number = PEEK(own_poller);
  return likely(number) ? number : take_epoll_poller();
}

static void image_begins(struct thread *thread, bool forked) {
  (void)thread;
  if (forked) own_poller = 0;
}

AREA(.image_start = image_begins);

bool descriptor_ask_mode(int fd) {
  uint32_t stamp = mode_stamp();
  long flags = KERNEL(fcntl, fd, F_GETFL);
  bool is_non_blocking = !failed(flags) && flags & O_NONBLOCK;
  POKE(place_of(fd)->mode, stamp << 1 | is_non_blocking);
  return is_non_blocking;
}

void descriptor_mode_changed(int fd, bool blocks) {
  if (blocks) __atomic_add_fetch(&channel_table->made_blocking, 1, __ATOMIC_SEQ_CST);
  else if (PEEK(place_of(fd)->mode)) POKE(place_of(fd)->mode, 0);
}

const struct descriptor *descriptor_look_up(int fd) {
  static const struct descriptor closed = {.kind = KIND_CALL};
  struct descriptor *place = place_of(fd), found = {0};
  if (fd < 0 || !describe_inode(fd, &found)) return &closed;
  if (PEEK(place->turn) != turn_of(fd)) descriptor_forget(fd);
  found.origin = PEEK(place->origin);
  if (found.kind == KIND_POLL) found.in = found.out = anonymous_key(fd);
  bool lasts = found.kind != KIND_SOCKET || describe_socket(fd, &found);
  POKE(place->in, found.in);
  POKE(place->out, found.out);
  POKE(place->inode, found.inode);
  POKE(place->kind, lasts ? found.kind : 0);
  if (fd >= PEEK(descriptor_limit)) POKE(descriptor_limit, fd + 1);
  watch_channels(place, fd);
  return place;
}

void descriptor_reset(int fd, enum origin origin) {
  struct descriptor *place = place_of(fd);
  /* A loop that closes every number must not fault in the whole table. */
  if (fd < 0 || (!PEEK(place->kind) && !PEEK(place->watched) && !PEEK(place->mode) && PEEK(place->origin) == origin &&
                 PEEK(place->turn) == turn_of(fd)))
    return;
  POKE(place->kind, 0);
  POKE(place->watched, 0);
  POKE(place->mode, 0);
  POKE(place->origin, origin);
  POKE(place->turn, turn_of(fd));
}

void descriptors_forget(unsigned first, unsigned last) {
  for (unsigned fd = first; fd <= last && fd < (unsigned)PEEK(descriptor_limit); fd++) descriptor_forget((int)fd);
}

void descriptor_changed(int fd, enum origin origin) {
  uint8_t watched = PEEK(place_of(fd)->watched);
  descriptor_reset(fd, origin);
  if (watched) descriptor_watch(fd, watched);
}

bool descriptor_confirm(int fd) {
  struct descriptor found = {0};
  if (!describe_inode(fd, &found) || found.inode == PEEK(place_of(fd)->inode)) return true;
  descriptor_forget(fd);
  return false;
}

void descriptor_watch(int fd, enum watched watched) {
  const struct descriptor *descriptor = descriptor_of(fd);
  if (descriptor != place_of(fd)) return;
  POKE(place_of(fd)->watched, watched);
  watch_channels(descriptor, fd);
}
