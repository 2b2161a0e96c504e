/* Times reads and writes for which nobody waits, or requests and replies between two processes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 3) return fprintf(stderr, "usage: %s alone|reply COUNT\n", argv[0]), 2;
  int alone = !strcmp(argv[1], "alone"), ends[2];
  long count = strtol(argv[2], NULL, 10);
  char byte = 0;
  if (alone ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return 1;
  if (!alone && !fork()) {
    close(ends[1]);
    while (read(ends[0], &byte, 1) == 1 && write(ends[0], &byte, 1) == 1) continue;
    return 0;
  }
  double start = nanoseconds();
  for (long i = 0; i < (alone ? count / 2 : count); i++)
    if (write(ends[1], &byte, 1) != 1 || read(ends[alone ? 0 : 1], &byte, 1) != 1) return 1;
  printf("nanoseconds: %.0f\n", nanoseconds() - start);
  return 0;
}
