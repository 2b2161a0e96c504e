/* Stands in for librocprofiler-sdk with a tool of its own, which prints the marks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

static void (*next_mark)(const char *);
static void mark(const char *text) { puts("sdk: mark"), next_mark(text); }

static void (*intercept)(int type, uint64_t version, uint64_t instance, void **tables, uint64_t count, void *data);
static int wanted;

int rocprofiler_at_intercept_table_registration(__typeof__(intercept) callback, int mask, void *data) {
  return intercept = callback, wanted = mask, data != NULL;
}

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables, uint64_t count) {
  void *(*configure)(uint32_t, const char *, uint32_t, void *) = dlsym(RTLD_DEFAULT, "rocprofiler_configure");
  if (configure && !configure(500, "0.5.0", 0, (uint64_t[3]){0})) wanted = 0;
  printf("sdk: %s\n", name);
  void **slots = (void **)tables[0] + 1;
  next_mark = slots[0];
  slots[0] = mark;
  for (uint64_t i = 0; i < count; i++)
    if (wanted & 8 << i) intercept(8 << i, version, instance, tables + i, 1, NULL);
  return 0;
}
