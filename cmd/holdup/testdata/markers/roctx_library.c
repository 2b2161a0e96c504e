/* Stands in for AMD's legacy library, or with -DSDK for the one with dispatch tables. It prints every call. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static __thread int depth;
static uint64_t last_range = 100;

static void show(const char *call, const char *text) { printf("library: %s %.20s\n", call, text ? text : "-"); }
static void mark(const char *text) { show("mark", text); }
static int push(const char *text) { return show("push", text), depth++; }
static int pop(void) { return show("pop", ""), depth ? --depth : -1; }
static uint64_t start(const char *text) { return show("start", text), ++last_range; }
static void stop(uint64_t range) { printf("library: stop %d\n", (int)range); }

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

void rocprofiler_register_library_api_table(const char *name, void **tables, uint64_t count);

static void *slot(int table, int index) {
  static int registered;
  if (!registered++) rocprofiler_register_library_api_table("roctx", (void *[]){tables, tables + 1, tables + 2}, 3);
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
