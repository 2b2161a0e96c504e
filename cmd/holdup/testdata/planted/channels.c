/* A child process answers its parent through the channel that the argument names, and `produce` is what keeps the
 * parent waiting. The child goes on only once the parent sleeps, so the order never depends on the scheduler. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <mqueue.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/msg.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(holds) ((holds) ? (void)0 : (perror(#holds), exit(1)))

enum { HIGH = 1500 }; /* a descriptor that no fd_set has room for */

static const char *channel, *how;
static int in = -1, out = -1, id;
static struct sockaddr_storage address;
static socklen_t address_size;
static char bytes[1 << 20];
static sigset_t urgent;
static struct { long type, word; } message = {1, 1};

static int over(const char *name) { return !strcmp(channel, name); }
static int by(const char *name) { return !strcmp(how, name); }

/* It reads its CPU clock seldom: on a busy machine, a thread that does so often is preempted between ticks, and gets no
 * sample. */
__attribute__((noinline)) static void produce(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 25; clock() < end;)
    for (volatile int i = 0; i < 20000000; i++) {
    }
}

static void until_parent_sleeps(void) {
  char path[64], status[256] = "";
  snprintf(path, sizeof path, "/proc/%d/stat", getppid());
  while (!strstr(status, ") S ")) {
    int fd = open(path, O_RDONLY);
    CHECK(read(fd, status, sizeof status - 1) > 0 && !close(fd));
  }
}

static int bound(int family, int type) {
  if (family == AF_UNIX) *(struct sockaddr_un *)&address = (struct sockaddr_un){AF_UNIX, "server.socket"};
  else *(struct sockaddr_in *)&address = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  address_size = family == AF_UNIX ? sizeof(struct sockaddr_un) : sizeof(struct sockaddr_in);
  int fd = socket(family, type, 0);
  CHECK(!bind(fd, (void *)&address, address_size) && !getsockname(fd, (void *)&address, &address_size));
  CHECK(type == SOCK_DGRAM || !listen(fd, 1));
  out = socket(family, type, 0);
  return fd;
}

static int lock_file(int lock, int waits) {
  static int fd;
  if (!fd) fd = open("data", O_RDWR | O_CREAT, 0600);
  if (over("flock")) return flock(fd, lock ? LOCK_EX : LOCK_UN);
  struct flock range = {.l_type = lock ? F_WRLCK : F_UNLCK, .l_start = lock ? 100 : 0, .l_len = lock};
  return fcntl(fd, waits ? F_SETLKW : F_SETLK, &range);
}

static int lock(int takes, int waits) {
  if (!over("sysv-lock")) return lock_file(takes, waits);
  return semop(id, &(struct sembuf){0, takes ? -1 : 1, SEM_UNDO}, 1);
}

static int is_lock(void) { return over("flock") || over("fcntl") || over("sysv-lock"); }

static void prepare(void) {
  int ends[2] = {-1, -1};
  sigaddset(&urgent, SIGURG);
  sigprocmask(SIG_BLOCK, &urgent, NULL);
  if (over("pipe")) CHECK(!pipe(ends));
  if (over("pair")) CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
  if (over("eventfd")) ends[0] = ends[1] = eventfd(0, 0);
  if (over("signal") || over("group")) ends[0] = signalfd(-1, &urgent, 0);
  if (over("group")) CHECK(!setpgid(0, 0)); /* The signals reach nobody but the two. */
  if (by("high-select")) {
    struct rlimit limit;
    CHECK(!getrlimit(RLIMIT_NOFILE, &limit) && (limit.rlim_cur = limit.rlim_max, !setrlimit(RLIMIT_NOFILE, &limit)));
    CHECK((ends[0] = dup2(ends[0], HIGH)) == HIGH);
  }
  if (over("mq")) {
    snprintf(bytes, sizeof bytes, "/holdup-test-%d", getpid());
    ends[0] = ends[1] = mq_open(bytes, O_RDWR | O_CREAT, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 8});
    CHECK(!mq_unlink(bytes));
  }
  in = ends[0], out = ends[1];
  if (over("udp")) in = bound(AF_INET, SOCK_DGRAM);
  if (over("tcp") || over("unix")) {
    in = bound(over("tcp") ? AF_INET : AF_UNIX, SOCK_STREAM);
    if (!by("accept")) CHECK(!connect(out, (void *)&address, address_size) && (in = accept(in, NULL, NULL)) >= 0);
  }
  if (by("epoll") && over("tcp")) CHECK(!fcntl(out, F_SETFL, O_NONBLOCK));
  if (over("msg")) id = msgget(IPC_PRIVATE, 0600);
  if (over("sysv-lock")) id = semget(IPC_PRIVATE, 1, 0600), semctl(id, 0, SETVAL, 1);
}

static void answer(void) {
  if (is_lock()) CHECK(!lock(0, 0));
  else if (by("exit")) exit(0);
  else if (by("accept")) CHECK(!connect(out, (void *)&address, address_size));
  else if (by("write"))
    while (read(in, bytes, sizeof bytes) > 0) continue;
  else if (by("stdio")) CHECK(dup2(out, 1) == 1 && printf("%s\n", "done") > 0 && !fflush(stdout));
  else if (by("unseen")) CHECK(syscall(SYS_write, out, &message.word, 8) == 8);
  else if (over("signal")) CHECK(!kill(getppid(), SIGURG));
  else if (over("group")) CHECK(!(by("epoll") ? killpg(getpgrp(), SIGURG) : kill(0, SIGURG)));
  else if (over("mq")) CHECK(!mq_send(out, bytes, 8, 0));
  else if (over("msg")) CHECK(!msgsnd(id, &message, 8, 0));
  else if (over("udp")) CHECK(sendto(out, bytes, 8, 0, (void *)&address, address_size) == 8);
  else CHECK(write(out, &message.word, 8) == 8);
}

static void await_epoll(unsigned flags) {
  int epoll = epoll_create1(0);
  struct epoll_event event = {EPOLLIN | flags, {.ptr = &message}};
  CHECK(!epoll_ctl(epoll, EPOLL_CTL_ADD, in, &event) && epoll_wait(epoll, &event, 1, -1) == 1);
}

/* The socket is made blocking again through a copy, after the probe has seen that it is not. */
static void read_after_trying(void) {
  int copy = dup(in);
  CHECK(!fcntl(in, F_SETFL, O_NONBLOCK) && read(in, bytes, 1) == -1 && errno == EAGAIN);
  CHECK(!(by("fcntl-mode") ? fcntl(copy, F_SETFL, 0) : ioctl(copy, FIONBIO, &(int){0})) && read(in, bytes, 1) == 1);
}

__attribute__((noinline)) static void await(void) {
  fd_set set = {0};
  unsigned long large_set[HIGH / 64 + 1] = {[HIGH / 64] = 1UL << HIGH % 64};
  if (by("retry"))
    while (lock(1, 0)) usleep(5000);
  else if (is_lock()) CHECK(!lock(1, 1));
  else if (by("poll") || by("exit")) CHECK(poll(&(struct pollfd){in, POLLIN, 0}, 1, -1) == 1);
  else if (by("select")) CHECK((FD_SET(in, &set), select(in + 1, &set, NULL, NULL, NULL)) == 1);
  else if (by("high-select")) CHECK(select(HIGH + 1, (fd_set *)large_set, NULL, NULL, NULL) == 1);
  else if (by("select-all")) CHECK((FD_SET(in, &set), select(1 << 20, &set, NULL, NULL, NULL)) == 1);
  else if (by("epoll") || by("edge")) await_epoll(by("edge") ? EPOLLET : 0);
  else if (by("accept")) CHECK(accept(in, NULL, NULL) >= 0);
  else if (by("write")) CHECK(write(out, bytes, sizeof bytes) == sizeof bytes && !close(out));
  else if (by("stdio")) CHECK(fgets(bytes, 64, fdopen(in, "r")));
  else if (by("sigwait")) CHECK(sigwaitinfo(&urgent, NULL) == SIGURG);
  else if (over("mq")) CHECK(mq_receive(in, bytes, 8, NULL) == 8);
  else if (over("msg")) CHECK(msgrcv(id, &message, 8, 0, 0) == 8);
  else if (by("fcntl-mode") || by("ioctl-mode")) read_after_trying();
  else CHECK(read(in, bytes, sizeof bytes) > 0);
}

/* The probe looks at what these calls are given, and must leave it to the kernel to find that unreadable. */
static void pass_bad_pointers(void) {
  void *volatile bad = (void *)8192;
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  CHECK(poll(bad, 1, 1) == -1 && errno == EFAULT);
  CHECK(select(1, bad, NULL, NULL, NULL) == -1 && errno == EFAULT);
  CHECK(sendmsg(fd, bad, 0) == -1 && errno == EFAULT);
  CHECK(connect(fd, bad, 16) == -1 && errno == EFAULT);
  CHECK(fcntl(fd, F_SETLKW, bad) == -1 && errno == EFAULT);
  CHECK(semop(0, bad, 1) == -1 && errno == EFAULT);
}

int main(int argc, char **argv) {
  int started[2], finished[2];
  CHECK(argc == 4 && !chdir(argv[3]) && !pipe2(started, O_NONBLOCK) && !pipe(finished));
  channel = argv[1], how = argv[2];
  pass_bad_pointers();
  prepare();
  if (!fork()) {
    close(finished[1]);
    if (by("write")) close(out);
    CHECK((!is_lock() || !lock(1, 1)) && write(started[1], "", 1) == 1 && !close(started[1]));
    until_parent_sleeps();
    produce();
    answer();
    _exit((int)read(finished[0], bytes, 1));
  }
  if (by("exit")) close(out);
  while (read(started[0], bytes, 1) != 1) continue;
  await();
  close(finished[1]);
  int status;
  CHECK(wait(&status) > 0 && !status);
  if (over("msg")) msgctl(id, IPC_RMID, NULL);
  if (over("sysv-lock")) semctl(id, 0, IPC_RMID);
}
