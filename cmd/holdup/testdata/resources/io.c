/* Moves bytes in every way that libc offers. It works in the current directory. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

static char buffer[100000];
static struct iovec parts[] = {{buffer, 100}, {buffer + 100, 23}};

static int create(const char *name) { return open(name, O_RDWR | O_CREAT | O_TRUNC, 0600); }

static void plain(void) {
  int fd = create("plain");
  assert(write(fd, buffer, 5000) == 5000 && pwrite(fd, buffer, 70, 5000) == 70 && writev(fd, parts, 2) == 123);
  assert(pwritev(fd, parts, 2, 6000) == 123 && pwritev2(fd, parts, 1, 7000, 0) == 100 && !fsync(fd));
  assert(!lseek(fd, 0, SEEK_SET) && read(fd, buffer, 11) == 11 && pread(fd, buffer, 9999, 7000) == 100);
  assert(readv(fd, parts, 2) == 123 && preadv(fd, parts, 2, 0) == 123 && preadv2(fd, parts, 1, 0, 0) == 100);
  close(fd);
  assert(write(fd, buffer, 1) == -1 && open("missing", O_RDONLY) == -1);
}

static void reused_numbers(void) {
  int first = create("first"), copy = dup(first), second = create("second");
  assert(write(copy, buffer, 10) == 10 && dup2(second, copy) == copy && write(copy, buffer, 200) == 200);
  close(first), close(second), syscall(SYS_close, copy);
  unlink("first"); /* The next file may get its inode, and does get its descriptor. */
  assert(create("third") == first && write(first, buffer, 3000) == 3000);
  close(first);
}

static void copies(void) {
  int in = open("plain", O_RDONLY), out = create("copy"), ends[2], others[2];
  assert(sendfile(out, in, NULL, 1000) == 1000 && copy_file_range(in, NULL, out, NULL, 2000, 0) == 2000);
  assert(!pipe(ends) && !pipe(others) && splice(in, NULL, ends[1], NULL, 300, 0) == 300);
  assert(tee(ends[0], others[1], 40, 0) == 40 && splice(ends[0], NULL, out, NULL, 300, 0) == 300);
  assert(vmsplice(others[1], parts, 2, 0) == 123 && read(others[0], buffer, 999) == 163);
}

static void sockets(void) {
  int ends[2], event = eventfd(0, 0);
  struct mmsghdr messages[] = {{.msg_hdr = {.msg_iov = parts, .msg_iovlen = 2}},
                               {.msg_hdr = {.msg_iov = parts, .msg_iovlen = 1}}};
  assert(!socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) && send(ends[0], buffer, 17, 0) == 17 &&
         recv(ends[1], buffer, 99, 0) == 17);
  assert(sendmsg(ends[0], &messages->msg_hdr, 0) == 123 && recvmsg(ends[1], &messages->msg_hdr, 0) == 123);
  assert(sendmmsg(ends[1], messages, 2, 0) == 2 && recvmmsg(ends[0], messages, 2, 0, NULL) == 2);
  assert(recv(ends[0], buffer, 1, MSG_DONTWAIT) == -1);
  eventfd_t value;
  assert(!eventfd_write(event, 1) && !eventfd_read(event, &value));
}

static void *streams(void *unused) {
  FILE *text = fopen("text", "w+"), *wide = fopen("wide", "w"), *never_closed = fopen("flushed-at-exit", "w");
  for (int i = 0; i < 5000; i++) fprintf(text, "%d\n", i), putc_unlocked('.', text);
  assert(fwrite(buffer, 1, sizeof buffer, text) == sizeof buffer);
  rewind(text);
  int number;
  assert(fscanf(text, "%d", &number) == 1 && fgets(buffer, 99, text) && fread(buffer, 1, 50000, text) == 50000);
  assert(freopen("reopened", "w", text) && fputs("again", text) >= 0 && !fclose(text));
  assert(fwprintf(wide, L"%d wide characters", 18) == 18 && !fclose(wide));
  fputs("at the very end", never_closed);
  FILE *child = popen("echo from a child", "r");
  assert(fgets(buffer, 99, child) && !pclose(child));
  return unused;
}

static void dribble(void) {
  int fd = create("tiny");
  for (int i = 0; i < 3000; i++) assert(write(fd, buffer, 4) == 4);
}

int main(int count, char **arguments) {
  if (count > 1) {
    int fd = create(arguments[1]);
    for (int i = 0; i < 20; i++) syscall(SYS_write, fd, buffer, sizeof buffer);
    return 0;
  }
  reused_numbers(), plain(), copies(), sockets(), dribble();
  pthread_t thread;
  assert(!pthread_create(&thread, NULL, streams, NULL) && !pthread_join(thread, NULL));
  int shared = create("shared");
  if (!fork()) _exit(write(shared, buffer, 77) != 77);
  assert(wait(NULL) > 0 && write(shared, buffer, 5) == 5);
  while (getchar() != EOF) putchar('x');
}
