/* Stands in for librocprofiler-sdk with a tool of its own, which prints the marks. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void (*next_mark)(const char *);
static void mark(const char *text) { puts("sdk: mark"), next_mark(text); }

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables, uint64_t count) {
  (void)version, (void)instance, (void)count;
  printf("sdk: %s\n", name);
  if (strcmp(name, "roctx")) return 0;
  void **slots = (void **)tables[0] + 1;
  next_mark = slots[0];
  slots[0] = mark;
  return 0;
}
