/* Opens the libpython that its first argument names, runs it with the rest, unloads it, and then waits and works. */
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  int (*run)(int, char **) = library ? (int (*)(int, char **))dlsym(library, "Py_BytesMain") : NULL;
  if (!run) return 2;
  argv[1] = argv[0];
  int status = run(argc - 1, argv + 1);
  dlclose(library);
  for (clock_t start = clock(); clock() < start + CLOCKS_PER_SEC / 50;) continue;
  usleep(1000);
  return status;
}
