/* AMD's libraries offer their dispatch tables if some object exports rocprofiler_configure. They hand them to
 * rocprofiler_set_api_table, load the SDK to find that function if need be, and abort if they cannot. So the
 * probe exports both, and then stands in for the step that it took away: bringing in a real SDK. */
#include "core/system.h"
#include "label.h"
#include "library.h"
#include "roctx.h"
#include <dlfcn.h>
#include <stdlib.h>

#ifndef HOLDUP_STATIC

struct dispatch_table {
  uint64_t size;
  void *slots[];
};

/* Whether the tables come through the probe, and not to it from an SDK that was loaded first. */
static THREAD_LOCAL bool passing_tables_on;

static void take_table(enum roctx_table which, struct dispatch_table *table) {
  static struct dispatch_table *taken[ROCTX_TABLES];
  if (!table || !marking_thread()) return;
  struct dispatch_table *earlier = taken[which];
  if (earlier && earlier != table && word_is_readable((uintptr_t)earlier) && earlier->size == table->size) {
    DEFINE_LABEL(gave_up, text_of("calls through dlsym to a second copy of ROCTx cannot be seen; load only one"));
    return;
  }
  taken[which] = table;
  for (size_t slot = 0; slot < ROCTX_SLOTS && sizeof *table + (slot + 1) * sizeof(void *) <= table->size; slot++) {
    void *replacement = roctx_replacements[which][slot];
    if (!replacement || table->slots[slot] == replacement) continue;
    POKE(roctx_replaced[which][slot], table->slots[slot]);
    __atomic_store_n(&table->slots[slot], replacement, __ATOMIC_RELEASE);
  }
}

enum { FIRST_MARKER_TABLE = 8, ALL_MARKER_TABLES = 8 | 16 | 32 };

static void on_sdk_table(int type, uint64_t version, uint64_t instance, void **tables, uint64_t count, void *data) {
  (void)version, (void)instance, (void)data;
  for (enum roctx_table which = 0; which < ROCTX_TABLES && count && !passing_tables_on; which++)
    if (type == FIRST_MARKER_TABLE << which) take_table(which, tables[0]);
}

static int start_as_tool(void *finalize, void *data) { return (void)finalize, (void)data, 0; }
static void end_as_tool(void *data) { (void)data; }

/* A real SDK asks every object that has this function, so other tools are not hidden by it. */
static void *configure(uint32_t version, const char *runtime_version, uint32_t priority, void *client) {
  static struct {
    size_t size;
    int (*initialize)(void *, void *);
    void (*finalize)(void *);
    void *data;
  } tool = {sizeof tool, start_as_tool, end_as_tool, NULL};
  (void)version, (void)runtime_version, (void)priority, (void)client;
  int (*ask_for_tables)(__typeof__(&on_sdk_table), int, void *) =
      find_symbol(loaded_objects(), "rocprofiler_at_intercept_table_registration", NULL);
  if (passing_tables_on || !ask_for_tables || !marking_thread()) return NULL;
  return ask_for_tables(on_sdk_table, ALL_MARKER_TABLES, NULL) ? NULL : &tool;
}
EXPORT extern __typeof__(configure) rocprofiler_configure __attribute__((alias("configure")));

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool other_tool_exists(void) {
  const struct link_map *probe = probe_link_map();
  const char *forced = variable("ROCPROFILER_REGISTER_FORCE_LOAD");
  bool is_forced = forced && !contains("0fFnN", (char[]){*forced, 0}) && !same_string(forced, "off");
  return is_forced || variable("ROCP_TOOL_LIBRARIES") || variable("ROCPROFILER_REGISTER_LIBRARY") ||
         find_symbol(loaded_objects(), "rocprofiler_configure", NULL) != (void *)configure ||
         (probe && find_symbol(probe->l_next, "rocprofiler_configure", NULL));
}

/* AMD's library would also have looked in its own directory, by its RUNPATH. */
static void load_sdk(const void *caller) {
  static const char sdk[] = "librocprofiler-sdk.so";
  void *(*open)(const char *, int) = find_symbol(loaded_objects(), "dlopen", NULL);
  int (*locate)(const void *, Dl_info *) = find_symbol(loaded_objects(), "dladdr", NULL);
  const char *named = variable("ROCPROFILER_REGISTER_LIBRARY");
  Dl_info registrar;
  if (!open || open(named ? named : sdk, RTLD_GLOBAL | RTLD_LAZY) || !locate || !locate(caller, &registrar)) return;
  struct text directory = text_of(registrar.dli_fname);
  while (directory.size && directory.bytes[directory.size - 1] != '/') directory.size--;
  char *path = allocate_pages(PAGE);
  if (!path) return;
  struct builder beside = builder_on(path, PAGE);
  append_text(&beside, directory);
  append(&beside, named ? named : sdk);
  open(path, RTLD_GLOBAL | RTLD_LAZY);
  KERNEL(munmap, path, PAGE);
}

EXPORT int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables,
                                     uint64_t count) {
  static struct forward sdk = {.name = "rocprofiler_set_api_table"};
  if (!forward_address(&sdk) && other_tool_exists()) load_sdk(SITE);
  __typeof__(&rocprofiler_set_api_table) next = forward_address(&sdk);
  bool outer = passing_tables_on;
  passing_tables_on = true;
  int result = next ? next(name, version, instance, tables, count) : 0;
  passing_tables_on = outer;
  if (!name || !same_string(name, "roctx")) return result;
  for (enum roctx_table which = 0; which < ROCTX_TABLES && which < count; which++) take_table(which, tables[which]);
  return result;
}

#endif
