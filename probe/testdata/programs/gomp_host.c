/* A program without OpenMP. It opens and runs libraries, each given as FLAGS:PATH. The flags are g for global,
 * l for lazy, d for RTLD_DEEPBIND, and c to close it afterwards. */
#include "cases.h"
#include <dlfcn.h>

extern void GOMP_parallel(void) __attribute__((weak)), omp_set_lock(void) __attribute__((weak));

CASE(detect) {
  CHECK(!GOMP_parallel && !omp_set_lock);
  CHECK(!dlsym(RTLD_DEFAULT, "GOMP_barrier") && !dlsym(RTLD_DEFAULT, "omp_get_num_threads"));
}

static void *open_library(char *path) {
  const char *flags = strsep(&path, ":");
  void *library = dlopen(path, (strchr(flags, 'l') ? RTLD_LAZY : RTLD_NOW) | (strchr(flags, 'g') ? RTLD_GLOBAL : 0) |
                                   (strchr(flags, 'd') ? RTLD_DEEPBIND : 0));
  CHECK(library);
  return library;
}

/* Takes two builds of gomp_orphan.c. */
CASE(orphans) {
  void *libraries[] = {open_library(arguments[0]), open_library(arguments[1])};
  for (int i = 0; i < 2; i++)
    printf("%d\n", ((int (*)(void *))dlsym(libraries[i], "run_kernels"))(dlsym(libraries[!i], "kernels")));
}

/* More often than the probe has routes. */
CASE(reload) {
  CHECK(dlopen(arguments[1], RTLD_NOW));
  for (int i = 0; i < 1500; i++) CHECK(!dlclose(dlopen(arguments[0], RTLD_NOW)));
}

CASE(load) {
  for (char **argument = arguments; *argument; argument++) {
    void *library = open_library(*argument);
    for (int i = 0; i < 2; i++) ((void (*)(void))dlsym(library, "enter_critical"))();
    for (int i = 0; i < 2; i++) ((void (*)(void))dlsym(library, "take_lock"))();
    CHECK(((int (*)(void))dlsym(library, "team_size"))() == 2);
    /* Each runtime has a pool of its own, so this shows how many have been used. */
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
      if (!strncmp(line, "Threads:", 8)) fputs(line, stdout);
    fclose(status);
    if (!strchr(*argument, 'c')) continue;
    /* The runtime stays, as its pool still runs. */
    Dl_info runtime;
    CHECK(dladdr(dlsym(library, "omp_get_num_threads"), &runtime) && dlopen(runtime.dli_fname, RTLD_NOW));
    CHECK(!dlclose(library));
  }
}
