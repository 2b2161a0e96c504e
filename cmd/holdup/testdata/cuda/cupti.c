/* libcupti.so.13. It keeps to what NVIDIA's headers promise, and aborts when its client does what they forbid or what
 * is known to harm a program. Variables called STANDIN_... make it misbehave. */
#define _GNU_SOURCE
#include "standin.h"
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_KINDS = 64, MOST_BUFFERS = 1024, INVALID_PARAMETER = 1, SERIAL_KERNEL = 3 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;
static call_listener *listener;
static bool listens[DOMAIN_RUNTIME + 1][MOST_FUNCTIONS], enabled[MOST_KINDS];
static buffer_lender *lend;
static buffer_taker *take_back;
static size_t dropped;
static volatile bool is_late, is_taken; /* a flush is held up, and another client has come meanwhile */
static uint64_t clock_offset;           /* CUPTI's own clock is CLOCK_REALTIME */

static struct buffer {
  uint8_t *records;
  size_t size, used, room; /* `room` counts records */
  uint64_t finished_at;
} buffers[MOST_BUFFERS];
static size_t buffer_count;

static long setting(const char *variable) { return getenv(variable) ? atol(getenv(variable)) : 0; }

/* Every function starts with this. A forked child may not use CUPTI. */
static int used(void) {
  REQUIRE(!owner || owner == getpid());
  REQUIRE(!is_taken);
  return 0;
}

static void tell_of_call(uint32_t domain, uint32_t id, const struct api_call *call) {
  call_listener *current = __atomic_load_n(&listener, __ATOMIC_RELAXED);
  if (current && listens[domain][id]) current(NULL, domain, id, call);
}

static bool has_room(const struct buffer *buffer, size_t size) {
  return buffer->room && buffer->used + size <= buffer->size;
}

static struct buffer *buffer_with_room(size_t size) {
  if (buffer_count && has_room(&buffers[buffer_count - 1], size)) return &buffers[buffer_count - 1];
  struct buffer fresh = {0};
  lend(&fresh.records, &fresh.size, &fresh.room);
  if (!fresh.records) return NULL;
  REQUIRE(buffer_count < MOST_BUFFERS && (uintptr_t)fresh.records % 8 == 0 && fresh.size >= size);
  memset(fresh.records, 0, fresh.size);
  fresh.room = fresh.room ?: SIZE_MAX;
  buffers[buffer_count] = fresh;
  return &buffers[buffer_count++];
}

/* A recording's records of calls are passed on though nobody asked for them, as the kinds of a later CUPTI might be. */
static void keep_record(const union record *given) {
  union record record = *given;
  size_t size = size_of_record(record.kind);
  uint64_t *times = times_of(&record), end = times ? times[1] : 0;
  bool is_call = record.kind == RECORD_DRIVER_CALL || record.kind == RECORD_RUNTIME_CALL;
  if (!enabled[is_call ? RECORD_KERNEL : record.kind]) return;
  bool is_kernel = record.kind == RECORD_KERNEL;
  if (times) times[0] += clock_offset, times[1] += clock_offset;
  if (is_kernel && !strcmp(record.kernel.name, "untimed")) times[0] = times[1] = 0;
  pthread_mutex_lock(&lock);
  struct buffer *buffer = is_kernel && !strcmp(record.kernel.name, "dropped") ? NULL : buffer_with_room(size);
  if (buffer) {
    memcpy(buffer->records + buffer->used, &record, size);
    buffer->used += size, buffer->room--;
    if (end > buffer->finished_at) buffer->finished_at = end;
  } else {
    dropped++;
  }
  pthread_mutex_unlock(&lock);
}

static void forget_unfinished_times(const struct buffer *buffer) {
  for (size_t at = 0; at < buffer->used; at += size_of_record(*(uint32_t *)(buffer->records + at))) {
    uint64_t *times = times_of((union record *)(buffer->records + at));
    if (times && times[1] > now() + clock_offset) times[0] = times[1] = 0;
  }
}

static void return_buffers(bool partly_filled, bool unfinished) {
  pthread_mutex_lock(&lock);
  size_t kept = 0;
  for (size_t i = 0; i < buffer_count; i++) {
    struct buffer buffer = buffers[i];
    if ((partly_filled || i + 1 < buffer_count) && (unfinished || buffer.finished_at <= now())) {
      forget_unfinished_times(&buffer);
      take_back(NULL, 0, buffer.records, buffer.size, buffer.used);
    } else {
      buffer.room = i + 1 < buffer_count ? 0 : buffer.room;
      buffers[kept++] = buffer;
    }
  }
  buffer_count = kept;
  pthread_mutex_unlock(&lock);
}

static void *work(void *unused) {
  for (;; usleep(50000)) return_buffers(false, false);
  return unused;
}

static void attach(void) {
  if (owner) return;
  owner = getpid();
  clock_offset = nanos_of(CLOCK_REALTIME) - now();
  cuTool = (struct tool){tell_of_call, keep_record};
  pthread_t worker;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  REQUIRE(!pthread_create(&worker, NULL, work, NULL));
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int cuptiGetVersion(uint32_t *version) { return *version = setting("STANDIN_VERSION") ?: 130000, used(); }
int cuptiGetTimestamp(uint64_t *time) { return *time = now() + clock_offset, used(); }

int cuptiSubscribe(void **subscriber, call_listener *function, void *data) {
  (void)data;
  if (used() || setting("STANDIN_REFUSAL")) return (int)setting("STANDIN_REFUSAL");
  if (listener) return RESULT_HAS_SUBSCRIBER;
  attach();
  *subscriber = listener = function;
  return 0;
}

int cuptiUnsubscribe(void *subscriber) {
  REQUIRE(subscriber == listener);
  listener = NULL;
  memset(listens, 0, sizeof listens);
  return used();
}

int cuptiGetCallbackName(uint32_t domain, uint32_t id, const char **name) {
#define IF_NAMED(its_domain, its_id, function, version)                                                                \
  if (domain == its_domain && id == its_id) return *name = #function version, used();
  EACH_FUNCTION(IF_NAMED)
  return *name = NULL, INVALID_PARAMETER;
}

int cuptiEnableCallback(uint32_t enable, void *subscriber, uint32_t domain, uint32_t id) {
  REQUIRE(subscriber == listener && id < MOST_FUNCTIONS);
  return listens[domain][id] = enable, used();
}

/* A client would be given the buffers of the one before. */
int cuptiActivityRegisterCallbacks(buffer_lender *lender, buffer_taker *taker) {
  REQUIRE(!buffer_count);
  attach();
  return lend = lender, take_back = taker, used();
}

int cuptiActivityEnable(uint32_t kind) {
  REQUIRE(lend && kind < MOST_KINDS && kind != SERIAL_KERNEL);
  if (kind == setting("STANDIN_REFUSED_KIND")) return INVALID_PARAMETER;
  used();
  is_taken = is_late;
  return enabled[kind] = true, 0;
}

int cuptiActivityDisable(uint32_t kind) { return enabled[kind] = false, used(); }

int cuptiActivityFlushAll(uint32_t forced) {
  used();
  if (!forced && gettid() != getpid()) REQUIRE(cuThreadIsRelaxed());
  if (!forced && setting("STANDIN_LATE_FLUSH"))
    for (is_late = true; !is_taken;) usleep(10000);
  while (forced && setting("STANDIN_STUCK_FLUSH")) pause();
  return return_buffers(true, forced), 0;
}

int cuptiActivityGetNextRecord(uint8_t *buffer, size_t size, void **record) {
  uint8_t *next = *record ? (uint8_t *)*record + size_of_record(*(uint32_t *)*record) : buffer;
  return next < buffer + size ? (*record = next, 0) : RESULT_NO_MORE_RECORDS;
}

int cuptiActivityGetNumDroppedRecords(void *context, uint32_t stream, size_t *count) {
  (void)context, (void)stream;
  return *count = __atomic_exchange_n(&dropped, 0, __ATOMIC_RELAXED), used();
}

#ifndef OF_CUDA_12
int cuptiActivityEnableCudaEventDeviceTimestamps(uint8_t enable) { return REQUIRE(!enable), used(); }
#endif

/* These could not be undone for a later client. */
int cuptiActivityRegisterTimestampCallback(void) { abort(); }
int cuptiActivitySetAttribute(void) { abort(); }
int cuptiFinalize(void) { abort(); }
