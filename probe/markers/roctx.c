/* ROCTx by two routes. Interposition sees the callers that link either of AMD's libraries. The SDK's dispatch tables,
 * and the legacy library's callback, also see those that use dlsym. A call that takes both is recorded by the first. */
#include "roctx.h"
#include "core/annotate.h"
#include "core/system.h"
#include "label.h"
#include "library.h"

#ifndef HOLDUP_STATIC

struct track roctx_track = {.name = "roctx"};

/* The probe's own levels stop with the recording, and a program may check what it is told. */
static THREAD_LOCAL int depth_without_library;

/* Each of these records a call and forwards it. Without a library, it answers as one would. */

static void on_mark(void (*next)(const char *), const char *message) {
  annotate_mark(&roctx_track, text_of(message));
  if (next) FORWARDED(next(message));
}

static int on_push(int (*next)(const char *), const char *message) {
  int level = next ? FORWARDED(next(message)) : depth_without_library++;
  annotate_push(&roctx_track, text_of(message));
  return level;
}

static int on_pop(int (*next)(void)) {
  annotate_pop(&roctx_track);
  if (next) return FORWARDED(next());
  return depth_without_library ? --depth_without_library : NO_LEVEL;
}

static uint64_t on_start(uint64_t (*next)(const char *), const char *message) {
  uint64_t range = next ? FORWARDED(next(message)) : annotate_new_range();
  annotate_range_start(&roctx_track, text_of(message), range);
  return range;
}

static void on_stop(void (*next)(uint64_t), uint64_t range) {
  annotate_range_stop(&roctx_track, range);
  if (next) FORWARDED(next(range));
}

static int on_thread_id(int (*next)(uint64_t *), uint64_t *tid) {
  int result = next ? FORWARDED(next(tid)) : 0;
  if (result || !tid) return result;
  if (!next) *tid = KERNEL(gettid, 0);
  struct thread *thread = traced_thread();
  if (!thread) return 0;
  uint64_t now = event_begin(thread);
  emit_thread_id(&thread->events, now, *tid);
  thread_leave(thread);
  return 0;
}

static int switch_recording(int (*next)(uint64_t), uint64_t tid, bool paused) {
  if (!tid) pause_process(paused);
  else if (tid <= INT32_MAX) pause_thread((pid_t)tid, paused);
  return next ? FORWARDED(next(tid)) : 0;
}

static int on_pause(int (*next)(uint64_t), uint64_t tid) { return switch_recording(next, tid, true); }
static int on_resume(int (*next)(uint64_t), uint64_t tid) { return switch_recording(next, tid, false); }

static int on_name_thread(int (*next)(const char *), const char *name) {
  DEFINE_LABEL(tid_label, thread->tid, label_text(thread, text_of(name)));
  return next ? FORWARDED(next(name)) : 0;
}

static void name_device(const char *sort, uint64_t device, const char *name) {
  DEFINE_LABEL(device_label, text_of(sort), device, label_text(thread, text_of(name)));
}

static int on_name_agent(int (*next)(const char *, const void *), const char *name, const void *agent) {
  name_device("agent", (uintptr_t)agent, name);
  return next ? FORWARDED(next(name, agent)) : 0;
}

static int on_name_device(int (*next)(const char *, int), const char *name, int device) {
  name_device("device", (uint32_t)device, name);
  return next ? FORWARDED(next(name, device)) : 0;
}

static int on_name_stream(int (*next)(const char *, const void *), const char *name, const void *stream) {
  name_device("stream", (uintptr_t)stream, name);
  return next ? FORWARDED(next(name, stream)) : 0;
}

/* A program that has found one function of the legacy library may take these for granted. */
#define VERSION(function, number)                                                                                      \
  EXPORT uint32_t function(void) {                                                                                     \
    uint32_t (*next)(void) = FORWARD_TO(void *, #function);                                                            \
    return next ? next() : (number);                                                                                   \
  }
VERSION(roctx_version_major, 4)
VERSION(roctx_version_minor, 1)

void *roctx_replaced[ROCTX_TABLES][ROCTX_SLOTS];

#define UNPACK(...) , ##__VA_ARGS__
#define ROUTE(function, type, handler, parameters, arguments, find_next)                                               \
  type function parameters {                                                                                           \
    __typeof__(&(function)) next = find_next;                                                                          \
    if (forwarding && next) return next arguments;                                                                     \
    marking_thread();                                                                                                  \
    return handler(next UNPACK arguments);                                                                             \
  }
#define FUNCTION(name, table, slot, type, handler, parameters, arguments)                                              \
  EXPORT ROUTE(name, type, handler, parameters, arguments, FORWARD_TO(void *, #name)) static ROUTE(                    \
      name##_slot, type, handler, parameters, arguments, PEEK(roctx_replaced[table][slot]))
#include "roctx.def"

void *const roctx_replacements[ROCTX_TABLES][ROCTX_SLOTS] = {
#define FUNCTION(name, table, slot, ...) [table][slot] = name##_slot,
#include "roctx.def"
};

#endif
