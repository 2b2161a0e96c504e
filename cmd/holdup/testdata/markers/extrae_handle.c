/* Calls Extrae through the library's own handle, which it opens twice. With -DLIBRARY it is an Extrae that prints. */
#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
void Extrae_event(unsigned type, unsigned long long value) { printf("library: %u %llu\n", type, value); }
#else
int main(int argc, char **argv) {
  for (int round = 1; round <= 2; round++) {
    void *library = dlopen(argv[argc - 1], RTLD_NOW);
    ((void (*)(unsigned, unsigned long long))dlsym(library, "Extrae_event"))(1000, round);
    dlclose(library);
  }
}
#endif
