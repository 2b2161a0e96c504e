/* Stands in for AMD's legacy library, or with -DSDK for the one with dispatch tables. It prints every call.
 * With -DOLD the legacy one has no callback. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static __thread int depth;
static uint64_t last_range = 100;

static int (*callback)(int domain, uint32_t operation, void *data);

#if !defined(SDK) && !defined(OLD)
void roctxRegisterTracerCallback(__typeof__(callback) function) { callback = function; }
#endif

static void report(uint32_t operation, const char *text, uint64_t range) {
  if (callback) callback(6, operation, (uint64_t[]){(uintptr_t)text, range});
}

static void show(const char *call, const char *text) { printf("library: %s %.20s\n", call, text ? text : "-"); }
static void mark(const char *text) { report(0, text, 0), show("mark", text); }
static int push(const char *text) { return report(1, text, 0), show("push", text), depth++; }
static int pop(void) { return report(2, NULL, 0), show("pop", ""), depth ? --depth : -1; }
static uint64_t start(const char *text) { return report(3, text, ++last_range), show("start", text), last_range; }
static void stop(uint64_t range) { report(4, NULL, range), printf("library: stop %d\n", (int)range); }

#ifdef SDK

static int thread_id(uint64_t *tid) { return *tid = gettid(), 0; }
static int control(uint64_t tid) { return show("control", tid ? "thread" : "process"), 7; }
static int name_thread(const char *name) { return show("name", name), 8; }
static int name_pointer(const char *name, const void *what) { return show("name", name), what ? 9 : 0; }
static int name_device(const char *name, int device) { return show("name", name), device; }

static struct table {
  uint64_t size;
  void *slots[6];
} tables[] = {{56, {mark, push, pop, start, stop, thread_id}},
              {24, {control, control}},
              {40, {name_thread, name_pointer, name_device, name_pointer}}};

int rocprofiler_register_library_api_table(const char *name, void *import, uint32_t version, void **tables,
                                           uint64_t count, uint64_t *id);

/* It also does so for ROCr, which leaves out its older tools if the status is 0. */
static void register_tables(void) {
  void *all[] = {tables, tables + 1, tables + 2};
  printf("hsa: %d\n", rocprofiler_register_library_api_table("hsa", NULL, 11400, all, 1, NULL));
  printf("roctx: %d\n", rocprofiler_register_library_api_table("roctx", NULL, 500, all, 3, NULL));
}

static void *slot(int table, int index) {
  static int registered;
  if (!registered++) register_tables();
  return tables[table].slots[index];
}

#define VIA(table, index, function) ((__typeof__(&function))slot(table, index))
int roctxGetThreadId(uint64_t *tid) { return VIA(0, 5, thread_id)(tid); }
int roctxProfilerPause(uint64_t tid) { return VIA(1, 0, control)(tid); }
int roctxProfilerResume(uint64_t tid) { return VIA(1, 1, control)(tid); }
int roctxNameOsThread(const char *name) { return VIA(2, 0, name_thread)(name); }
int roctxNameHsaAgent(const char *name, const void *agent) { return VIA(2, 1, name_pointer)(name, agent); }
int roctxNameHipDevice(const char *name, int device) { return VIA(2, 2, name_device)(name, device); }
int roctxNameHipStream(const char *name, const void *stream) { return VIA(2, 3, name_pointer)(name, stream); }

#else
#define VIA(table, index, function) function
#endif

void roctxMarkA(const char *text) { VIA(0, 0, mark)(text); }
int roctxRangePushA(const char *text) { return VIA(0, 1, push)(text); }
int roctxRangePop(void) { return VIA(0, 2, pop)(); }
uint64_t roctxRangeStartA(const char *text) { return VIA(0, 3, start)(text); }
void roctxRangeStop(uint64_t range) { VIA(0, 4, stop)(range); }
