#include "handover.h"
#include "image.h"
#include "settings.h"
#include "system.h"
#include <linux/futex.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

/* Any user can listen on an abstract socket, so the listener's user is checked. */
static long connect_to_recorder(pid_t *recorder) {
  if (setting("no-sockets=")) return -ECONNREFUSED; /* A seccomp filter would kill the program. */
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  struct builder name = builder_on(address.sun_path + 1, sizeof address.sun_path - 1);
  append(&name, "holdup-modules-");
  append_number(&name, fnv1a(image.directory), 16);
  long connection = KERNEL(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (failed(connection)) return -ECONNREFUSED;
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  if (!KERNEL(connect, connection, &address, name.at - (char *)&address) &&
      !KERNEL(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == (uid_t)KERNEL(geteuid, 0))
    return *recorder = peer.pid, connection;
  KERNEL(close, connection);
  return -ECONNREFUSED;
}

static bool is_connected(struct handover *handover) {
  if (!handover->tried) handover->connection = connect_to_recorder(&handover->recorder);
  handover->tried = true;
  return !failed(handover->connection);
}

bool handover_send(struct handover *handover, const char *path) {
  long file = is_connected(handover) ? open_to_read(path) : -ENOTCONN;
  if (failed(file)) return false;
  struct {
    size_t length;
    int level, type, descriptor;
  } rights = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS, (int)file};
  struct iovec one_byte = {(void *)"", 1};
  struct msghdr message = {
      .msg_iov = &one_byte, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
  long sent = KERNEL(sendmsg, handover->connection, &message, MSG_NOSIGNAL);
  KERNEL(close, file);
  return sent > 0;
}

void handover_end(struct handover *handover) {
  if (handover->tried && !failed(handover->connection)) KERNEL(close, handover->connection);
}

static bool find_among_descriptors(pid_t recorder, dev_t device, ino_t inode, char *path, size_t size) {
  enum { LONGEST_GAP = 4096 }; /* of unused numbers, past which the recorder has no more descriptors */
  for (int fd = 0, last_open = 0; fd < last_open + LONGEST_GAP; fd++) {
    struct builder out = builder_on(path, size);
    append(&out, "/proc/");
    append_number(&out, recorder, 10);
    append(&out, "/fd/");
    append_number(&out, fd, 10);
    struct stat info = {0};
    if (KERNEL(newfstatat, AT_FDCWD, path, &info)) continue;
    if (info.st_dev == device && info.st_ino == inode) return true;
    last_open = fd;
  }
  return false;
}

/* On a busy machine, the descriptor may still be in the socket's queue. The recorder gets half a second to take it. */
bool handover_find(dev_t device, ino_t inode, char *path, size_t size) {
  enum { FIRST_PAUSE_NANOS = 2000000, LAST_PAUSE_NANOS = 256000000 };
  struct handover handover = {0};
  bool connected = is_connected(&handover);
  handover_end(&handover);
  for (long pause = FIRST_PAUSE_NANOS; connected; pause *= 2) {
    if (find_among_descriptors(handover.recorder, device, inode, path, size)) return true;
    if (pause > LAST_PAUSE_NANOS) break;
    struct timespec time = {.tv_nsec = pause};
    int never_woken = 0; /* It sleeps by a call that a seccomp filter must allow anyway. */
    KERNEL(futex, &never_woken, FUTEX_WAIT_PRIVATE, 0, &time);
  }
  return false;
}
