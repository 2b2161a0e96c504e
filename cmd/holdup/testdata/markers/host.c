/* Loads each library privately, as Python does a module, and calls its `run`. All but the last are unloaded. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  for (int round = 1; round < argc; round++) {
    void *plugin = dlopen(argv[round], RTLD_NOW | RTLD_LOCAL);
    if (!plugin) return puts(dlerror()), 1;
    void (*run)(void) = (void (*)(void))dlsym(plugin, "run");
    if (run) run();
    if (round + 1 < argc) dlclose(plugin);
  }
}
