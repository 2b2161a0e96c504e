/* Stands in for librocprofiler-register: if there is a tool, it needs an SDK, and aborts without one. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

enum { SUCCESS, NO_TOOLS };

int rocprofiler_register_library_api_table(const char *name, void *import, uint32_t version, void **tables,
                                           uint64_t count, uint64_t *id) {
  (void)import, (void)id;
  if (!dlsym(RTLD_DEFAULT, "rocprofiler_configure") && !getenv("ROCP_TOOL_LIBRARIES")) return NO_TOOLS;
  int (*set)(const char *, uint64_t, uint64_t, void **, uint64_t) = dlsym(RTLD_DEFAULT, "rocprofiler_set_api_table");
  void *sdk = set ? NULL : dlopen("librocprofiler-sdk.so", RTLD_GLOBAL | RTLD_LAZY);
  if (sdk) set = dlsym(sdk, "rocprofiler_set_api_table");
  if (!set || set(name, version, 0, tables, count)) abort();
  return SUCCESS;
}
