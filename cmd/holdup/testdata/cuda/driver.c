/* libcuda.so.1, with the runtime in it. Its device is only a calculation: work starts when its stream is free. A thread
 * that waits for it spins, as CUDA's do. */
#define _GNU_SOURCE
#include "replay.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { STREAMS = 8, EVENTS = 8, QUEUE_LENGTH = 1024, MOST_NODES = 8, FIRST_STREAM = 7, CONTEXT = 1 };
enum { INVALID_VALUE = 1, NOT_READY = 600 };

#define AS_CONSTANTS(domain, id, name, version) name##_domain = domain, name##_id = id,
enum { EACH_FUNCTION(AS_CONSTANTS) };

struct tool cuTool;

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t stream_free[STREAMS], event_done[EVENTS], queue[QUEUE_LENGTH], queued;
static uint32_t last_correlation;

static const char *last_kernel; /* names the kernels of a recording */

static bool capturing;
static size_t node_count;
static struct {
  const char *name;
  uint64_t nanos;
} nodes[MOST_NODES];

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static void start_tool(void) {
  const char *path = getenv("CUDA_INJECTION64_PATH"), *first = getenv("STANDIN_FIRST_CORRELATION");
  if (first) last_correlation = strtoul(first, NULL, 0);
  if (!path || !*path) return;
  void *tool = dlopen(path, RTLD_NOW);
  int (*initialize)(void) = tool ? dlsym(tool, "InitializeInjection") : NULL;
  REQUIRE(initialize && initialize() == 1);
}

int cuInit(unsigned flags) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  return flags ? INVALID_VALUE : pthread_once(&once, start_tool);
}

int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "Stand-in GPU %d", device), 0; }

int cuDeviceGetUuid_v2(uint8_t *uuid, int device) {
  for (int i = 0; i < UUID_SIZE; i++) uuid[i] = 0x11 * i + device;
  return 0;
}

static __thread int capture_mode;

int cuThreadExchangeStreamCaptureMode(int *mode) {
  return *mode = __atomic_exchange_n(&capture_mode, *mode, __ATOMIC_RELAXED), 0;
}

bool cuThreadIsRelaxed(void) { return capture_mode == CAPTURE_RELAXED; }

struct call {
  uint32_t domain, id;
  struct api_call told;
  int result;
};

static __thread uint32_t outer_correlation;

static void enter(struct call *call, uint32_t domain, uint32_t id, const char *function, const char *kernel) {
  cuInit(0);
  uint32_t correlation = outer_correlation
                             ?: is_replaying() ? replay_next(id)
                                               : __sync_add_and_fetch(&last_correlation, 1);
  *call = (struct call){domain, id, {SITE_ENTRY, function, .kernel = kernel, .correlation = correlation}, 0};
  if (cuTool.call) cuTool.call(domain, id, &call->told);
}

static int leave(struct call *call, uint64_t time) {
  while (now() < time) {
  }
  call->told.site = SITE_EXIT;
  call->told.result = &call->result;
  if (cuTool.call) cuTool.call(call->domain, call->id, &call->told);
  return call->result;
}

/* Outside launches, some versions of CUPTI leave garbage for the kernel's name. */
#define GARBAGE ((const char *)0x1234567)

/* Runs `simulated`, which gives the time at which the call ends. */
#define CALL(name, kernel, simulated)                                                                                  \
  struct call call;                                                                                                    \
  enter(&call, name##_domain, name##_id, #name, kernel);                                                               \
  return leave(&call, is_replaying() ? replay_call(last_kernel) : (simulated))

static void report(const union record *record) {
  if (cuTool.record) cuTool.record(record);
}

/* A real device's times wobble in steps of its timer, which matters to the size of a trace. */
static uint64_t wobble(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 60) * 32 + (state >> 50) % 3;
}

/* Returns when there was room for it in the queue. */
static uint64_t run(union record *record, uint64_t nanos, int stream) {
  uint64_t *times = times_of(record);
  pthread_mutex_lock(&device_lock);
  uint64_t *place = &queue[queued++ % QUEUE_LENGTH], room = *place;
  times[0] = later(later(now(), room) + 2 * MICROSECOND, stream_free[stream]) + wobble();
  times[1] = stream_free[stream] = *place = times[0] + nanos + wobble();
  pthread_mutex_unlock(&device_lock);
  report(record);
  return room;
}

static uint64_t run_kernel(const struct call *call, const char *name, uint64_t nanos, int stream) {
  union record record = {.bytes = {0}};
  record.kernel = (struct kernel_record){RECORD_KERNEL, .context = CONTEXT, .stream = FIRST_STREAM + stream,
                                         .correlation = call->told.correlation, .name = name};
  return run(&record, nanos, stream);
}

static uint64_t launch(struct call *call, const char *name, uint64_t nanos, int stream) {
  if (!name || stream >= STREAMS) return call->result = INVALID_VALUE, 0;
  if (!capturing) return run_kernel(call, name, nanos, stream);
  REQUIRE(node_count < MOST_NODES);
  nodes[node_count].name = name, nodes[node_count++].nanos = nanos;
  return 0;
}

static uint64_t launch_by_driver(struct call *call, const char *name, uint64_t nanos, int stream) {
  outer_correlation = call->told.correlation;
  call->result = cuLaunchKernel(name, nanos, stream);
  return outer_correlation = 0;
}

static uint64_t launch_graph(const struct call *call, int stream) {
  for (size_t i = 0; i < node_count; i++) run_kernel(call, nodes[i].name, nodes[i].nanos, stream);
  return 0;
}

/* It takes a nanosecond a byte, and returns the end. */
static uint64_t transfer(const struct call *call, uint32_t kind, size_t bytes, int from, int to, int stream) {
  union record record = {.bytes = {0}};
  record.copy =
      (struct copy_record){kind, 0, from, to, .bytes = bytes, .context = CONTEXT, .stream = FIRST_STREAM + stream};
  *(kind == RECORD_PEER_COPY ? &record.copy.peer_correlation : &record.copy.correlation) = call->told.correlation;
  run(&record, bytes, stream);
  return record.copy.end;
}

static uint64_t record_event(const struct call *call, int event, int stream) {
  union record record = {.bytes = {0}};
  record.event = (struct event_record){RECORD_EVENT, call->told.correlation, CONTEXT, FIRST_STREAM + stream, event};
  event_done[event] = stream_free[stream];
  return report(&record), 0;
}

enum { NONE = -1 };

static uint64_t wait_until(const struct call *call, uint64_t time, uint32_t target, int stream, int event) {
  union record record = {.bytes = {0}};
  record.wait = (struct wait_record){
      RECORD_WAIT, target, 0, 0, call->told.correlation, CONTEXT, stream == NONE ? NONE : FIRST_STREAM + stream, event};
  while (now() < time) {
  }
  return report(&record), 0;
}

static uint64_t all_done(void) {
  uint64_t time = 0;
  for (int stream = 0; stream < STREAMS; stream++) time = later(time, stream_free[stream]);
  return time;
}

int cudaFree(void *memory) { CALL(cudaFree, GARBAGE, memory ? all_done() : 0); }
int cuLaunchKernel(const char *name, uint64_t nanos, int stream) {
  CALL(cuLaunchKernel, name, launch(&call, name, nanos, stream));
}

int cudaLaunchKernel(const char *name, uint64_t nanos, int stream) {
  last_kernel = name;
  CALL(cudaLaunchKernel, name, launch_by_driver(&call, name, nanos, stream));
}

int cudaGraphLaunch(int stream) { CALL(cudaGraphLaunch, GARBAGE, launch_graph(&call, stream)); }
int cudaStreamBeginCapture(void) { CALL(cudaStreamBeginCapture, GARBAGE, (capturing = true, node_count = 0)); }
int cudaStreamEndCapture(void) { CALL(cudaStreamEndCapture, GARBAGE, capturing = false); }
int cudaMemcpy(size_t bytes, int from, int to) {
  CALL(cudaMemcpy, GARBAGE, transfer(&call, RECORD_COPY, bytes, from, to, 0));
}
int cudaMemcpyFromSymbol(void) {
  CALL(cudaMemcpyFromSymbol, GARBAGE, transfer(&call, RECORD_COPY, 8, PLACE_DEVICE_STATIC, PLACE_PAGEABLE, 0));
}

int cudaMemcpyPeerAsync(size_t bytes, int stream) {
  CALL(cudaMemcpyPeerAsync, GARBAGE, (transfer(&call, RECORD_PEER_COPY, bytes, PLACE_DEVICE, PLACE_DEVICE, stream), 0));
}

int cudaMemsetAsync(size_t bytes, int stream) {
  CALL(cudaMemsetAsync, GARBAGE, (transfer(&call, RECORD_SET, bytes, 0, 0, stream), 0));
}
int cudaEventRecord(int event, int stream) { CALL(cudaEventRecord, GARBAGE, record_event(&call, event, stream)); }

int cudaEventQuery(int event) {
  CALL(cudaEventQuery, GARBAGE,
       (call.result = now() < event_done[event] ? NOT_READY : 0, wait_until(&call, 0, WAIT_FOR_EVENT, NONE, event)));
}

int cudaStreamWaitEvent(int stream, int event) {
  stream_free[stream] = later(stream_free[stream], event_done[event]);
  CALL(cudaStreamWaitEvent, GARBAGE, wait_until(&call, 0, WAIT_IN_STREAM, stream, event));
}

int cudaEventSynchronize(int event) {
  CALL(cudaEventSynchronize, GARBAGE, wait_until(&call, event_done[event], WAIT_FOR_EVENT, NONE, event));
}
int cudaStreamSynchronize(int stream) {
  CALL(cudaStreamSynchronize, GARBAGE, wait_until(&call, stream_free[stream], WAIT_FOR_STREAM, stream, NONE));
}
int cudaDeviceSynchronize(void) {
  CALL(cudaDeviceSynchronize, GARBAGE, wait_until(&call, all_done(), WAIT_FOR_CONTEXT, NONE, NONE));
}
