// Prints the number of each signal that it gets, until its input ends.
// With an argument, it first leaves its process group.

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void announce(int number) {
  char line[] = {(char)('0' + number / 10), (char)('0' + number % 10), '\n'};
  if (write(STDOUT_FILENO, line, sizeof line) < 0) _exit(1);
}

int main(int argc, char **argv) {
  (void)argv;
  const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  struct sigaction action = {.sa_handler = announce};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, NULL);
  if (argc > 1) setpgid(0, 0);
  puts("ready");
  fflush(stdout);
  char byte;
  while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) continue;
  puts("done");
  return 0;
}
