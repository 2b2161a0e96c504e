/* Loads a library and takes its file away before running it: by deleting it, or by having it only in memory. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

int main(int count, char **arguments) {
  const char *way = arguments[1], *path = arguments[count - 1];
  char in_memory[32];
  if (!strcmp(way, "memfd")) {
    int copy = memfd_create("plugin", 0);
    sendfile(copy, open(path, O_RDONLY), NULL, 1 << 30);
    snprintf(in_memory, sizeof in_memory, "/proc/self/fd/%d", copy);
  }
  void *library = dlopen(strcmp(way, "memfd") ? path : in_memory, RTLD_NOW);
  unlink(path);
  ((void (*)(void))dlsym(library, "run"))();
}
