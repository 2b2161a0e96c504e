// Calls its own functions, then each argument: a library's `plugin`, or a command line.
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <unistd.h>

namespace mesh {
void tiny(int) {}
void tiny(double) {}
void refine() { tiny(1), tiny(1.0); }
} // namespace mesh

void rest() { sleep(3); }
void busy() {
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 25;) mesh::tiny(1);
}

int main(int argc, char **argv) {
  mesh::refine();
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "rest")) rest();
    else if (!strcmp(argv[i], "busy")) busy();
    else if (strchr(argv[i], ' ')) argc = system(argv[i]) ? 0 : argc;
    else {
      void *library = dlopen(argv[i], RTLD_NOW);
      ((void (*)())dlsym(library, "plugin"))();
      dlclose(library);
    }
  }
  return !argc;
}
