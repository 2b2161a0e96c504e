/* Answers one client on a Unix socket, waiting for it in `read` or in `poll`. It prints its pid once it listens. */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

__attribute__((noinline)) static void answer(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;)
    for (volatile int i = 0; i < 10000000; i++) {
    }
}

int main(int argc, char **argv) {
  struct sockaddr_un address = {AF_UNIX, "server.socket"};
  int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  if (argc != 3 || chdir(argv[2]) || bind(listener, (void *)&address, sizeof address) || listen(listener, 1)) return 1;
  printf("%d\n", getpid());
  fflush(stdout);
  int client = accept(listener, NULL, NULL);
  for (char byte;;) {
    if (!strcmp(argv[1], "poll")) poll(&(struct pollfd){client, POLLIN, 0}, 1, -1);
    if (read(client, &byte, 1) != 1) return 0;
    answer();
    if (write(client, &byte, 1) != 1) return 1;
  }
}
