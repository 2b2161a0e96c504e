// Uses what a static link makes hard: threads, stdio, and children of every kind. It ends with status 7.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// These are also names inside the probe.
int self = 1, image = 2;

static void *greet(void *unused) {
  printf("thread %d %.1f\n", self, (double)image);
  return unused;
}

static void run(char *const command[], char *const environment[]) {
  fflush(stdout);
  pid_t child = fork();
  if (!child) _exit(execvpe(command[0], command, environment));
  waitpid(child, NULL, 0);
}

int main(int argc, char **argv) {
  if (argc > 1) return puts(argv[1]) < 0;
  pthread_t thread;
  pthread_create(&thread, NULL, greet, NULL);
  pthread_join(thread, NULL);
  char *empty[] = {NULL};
  run((char *[]){argv[0], "itself", NULL}, empty);
  run((char *[]){"echo", "dynamic", NULL}, empty);
  return system("echo shell") ? 1 : 7;
}
