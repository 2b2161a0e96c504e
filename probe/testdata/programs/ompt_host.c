/* Loads each runtime that it is given privately, and runs a region on it. With -DBARE_RUNTIME it is a
 * library that looks like a libomp without OMPT. */
#ifdef BARE_RUNTIME
void __kmpc_fork_call(void) {}
#else
#include "cases.h"
#include <dlfcn.h>

static void greet(void *name) { puts(name); }

CASE(host) {
  for (char **path = arguments; *path; path++) {
    void *runtime = dlopen(*path, RTLD_NOW | (getenv("DEEP") ? RTLD_DEEPBIND : 0));
    CHECK(runtime);
    void (*parallel)(void (*)(void *), void *, unsigned, unsigned) = dlsym(runtime, "GOMP_parallel");
    parallel(greet, *path, 2, 0);
  }
}
#endif
