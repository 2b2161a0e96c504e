/* Calls that block on the outside. Each would block for ever, so a signal ends it once the thread sleeps. */
#include "cases.h"
#include <poll.h>
#include <pty.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

static char text[8 << 20];
static int ends[2];
static volatile int ready;

THREAD(interrupter) {
  for (await_flag(&ready);; nap()) await_asleep(getpid()), tgkill(getpid(), getpid(), SIGUSR1);
}

#define BLOCKS(name, preparation, call)                                                                                \
  CASE(name) {                                                                                                         \
    __attribute__((unused)) FILE *stream;                                                                              \
    handle(SIGUSR1, do_nothing);                                                                                       \
    CHECK(!pipe(ends));                                                                                                \
    preparation;                                                                                                       \
    start(interrupter);                                                                                                \
    ready = 1;                                                                                                         \
    (void)!(call);                                                                                                     \
    unseen_call(SYS_exit_group, 0, 0, 0);                                                                              \
  }

static struct timespec hour = {3600, 0};
static struct epoll_event event;

BLOCKS(in_sleep, , sleep(3600))
BLOCKS(in_nanosleep, , nanosleep(&hour, NULL))
BLOCKS(in_clock_nanosleep, , clock_nanosleep(CLOCK_MONOTONIC, 0, &hour, NULL))
BLOCKS(in_pause, , pause())
BLOCKS(in_poll, , poll(NULL, 0, -1))
BLOCKS(in_select, , select(1, NULL, NULL, NULL, NULL))
BLOCKS(in_empty_select, , select(0, NULL, NULL, NULL, NULL))
BLOCKS(in_epoll, , epoll_wait(epoll_create(1), &event, 1, -1))
BLOCKS(in_eventfd, , read(eventfd(0, 0), text, 8))
BLOCKS(in_pipe, , read(ends[0], text, 1))
BLOCKS(in_socket, socketpair(AF_UNIX, SOCK_STREAM, 0, ends), read(ends[0], text, 1))
BLOCKS(in_recv, socketpair(AF_UNIX, SOCK_STREAM, 0, ends), recv(ends[0], text, 1, 0))
BLOCKS(in_terminal, openpty(ends, ends + 1, NULL, NULL, NULL), read(ends[1], text, 1))
BLOCKS(in_open, mkfifo("fifo", 0600), open("fifo", O_RDONLY))
BLOCKS(in_flock, flock(open(".", O_RDONLY), LOCK_EX), flock(open(".", O_RDONLY), LOCK_EX))

/* The buffer holds part of a long line. */
static FILE *input(void) {
  FILE *stream = fdopen(ends[0], "r");
  CHECK(write(ends[1], memset(text, 'x', 1000), 1000) == 1000 && getc(stream) == 'x');
  return stream;
}

/* The buffer has room, the pipe has none, and the text is longer than the buffer. */
static FILE *output(void) {
  FILE *stream = fdopen(ends[1], "w");
  int size = fcntl(ends[1], F_GETPIPE_SZ);
  CHECK(write(ends[1], memset(text, 'x', size), size) == size && putc('x', stream) == 'x');
  return stream;
}

static char *line;
static size_t line_size;

BLOCKS(in_getc, stream = fdopen(ends[0], "r"), getc(stream))
BLOCKS(in_fgets, stream = input(), fgets(text, 4096, stream))
BLOCKS(in_getline, stream = input(), getline(&line, &line_size, stream))
BLOCKS(in_fread, stream = input(), fread(text, 1, 2000, stream))
BLOCKS(in_fscanf, stream = fdopen(ends[0], "r"), fscanf(stream, "%zu", &line_size))
BLOCKS(in_fputs, stream = output(), fputs(text, stream))
BLOCKS(in_fwrite, stream = output(), fwrite(text, 1, 9000, stream))
BLOCKS(in_fprintf, stream = output(), fprintf(stream, "%f %s", 1.5, text))
BLOCKS(in_fflush, stream = output(), fflush(stream))

static FILE *contended;

THREAD(flusher) { fflush(contended); }
THREAD(printer) { putc('x', contended); }

CASE(behind_stream_lock) {
  CHECK(!pipe(ends));
  contended = output();
  start_asleep(flusher);
  start_asleep(printer);
  _exit(0);
}

CASE(never_blocking) {
  FILE *null = fopen("/dev/null", "w");
  CHECK(!pipe(ends));
  for (int i = 0; i < 10000; i++) {
    CHECK(write(ends[1], "x", 1) == 1 && read(ends[0], text, 1) == 1 && !poll(NULL, 0, 0));
    fprintf(null, "%s\n", "line"), fflush(null);
  }
}

/* A slow call after a sleep that the probe did not see. */
CASE(slow_after_sleep) {
  int zero = open("/dev/zero", O_RDONLY);
  memset(text, 1, sizeof text);
  for (int i = 0; i < 100; i++) nap(), CHECK(read(zero, text, sizeof text) > 0);
}
