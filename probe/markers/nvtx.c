/* NVTX v3 is all in headers, so each module has function pointers of its own. At its first call, it opens the
 * library that NVTX_INJECTION64_PATH names, and lets it fill them in. */
#include "nvtx.h"
#include "core/annotate.h"
#include "core/real.h"
#include "counters/counters.h"
#include "label.h"
#include <unistd.h>

enum payload_type { PAYLOAD_NONE, PAYLOAD_U64, PAYLOAD_I64, PAYLOAD_DOUBLE, PAYLOAD_U32, PAYLOAD_I32, PAYLOAD_FLOAT };
enum { COLOR_ARGB = 1, NO_TRACKING = -2 };

struct attributes {
  uint16_t version, size;
  uint32_t category;
  int32_t color_type;
  uint32_t color;
  int32_t payload_type, reserved;
  union {
    uint64_t u64;
    int64_t i64;
    double f64;
    uint32_t u32;
    int32_t i32;
    float f32;
  } payload;
  struct nvtx_message message;
};

#define HAS(given, field) ((given) && (given)->size >= offsetof(struct attributes, field) + sizeof(given)->field)

static double payload_value(const struct attributes *given, enum payload_type type) {
  switch (type) {
  case PAYLOAD_U64: return (double)given->payload.u64;
  case PAYLOAD_I64: return (double)given->payload.i64;
  case PAYLOAD_DOUBLE: return given->payload.f64;
  case PAYLOAD_U32: return given->payload.u32;
  case PAYLOAD_I32: return given->payload.i32;
  case PAYLOAD_FLOAT: return given->payload.f32;
  default: return 0;
  }
}

static void write_attributes(struct thread *thread, uint64_t now, const struct attributes *given) {
  uint32_t category = HAS(given, category) ? given->category : 0;
  uint32_t color = HAS(given, color) && given->color_type == COLOR_ARGB ? given->color : 0;
  uint32_t type = HAS(given, payload) && (uint32_t)given->payload_type <= PAYLOAD_FLOAT ? given->payload_type : 0;
  uint64_t bits = !type ? 0 : type < PAYLOAD_U32 ? given->payload.u64 : given->payload.u32;
  if (category || color || type)
    emit_attributes(&thread->events, now, category, color, type, bits, payload_value(given, type));
}

static struct track *track_of(struct nvtx_string *domain) {
  static struct track plain = {.name = "nvtx"};
  return domain ? &domain->track : &plain;
}

static struct text name_of(struct thread *thread, const struct attributes *given) {
  return HAS(given, message) ? nvtx_text(thread, given->message) : text_of(NULL);
}

static uint32_t region_of(struct thread *thread, struct nvtx_string *domain, const struct attributes *given) {
  return track_region(thread, track_of(domain), name_of(thread, given));
}

static void domain_mark(struct nvtx_string *domain, const struct attributes *given) {
  struct thread *thread = traced_thread();
  if (!thread) return;
  uint64_t now = event_begin(thread);
  emit_mark(&thread->events, now, region_of(thread, domain, given));
  write_attributes(thread, now, given);
  thread_leave(thread);
}

static uint64_t domain_start(struct nvtx_string *domain, const struct attributes *given) {
  uint64_t range = annotate_new_range();
  struct thread *thread = traced_thread();
  if (!thread) {
    if ((thread = followed_thread())) annotate_range_start(track_of(domain), name_of(thread, given), range);
    return range;
  }
  uint64_t now = event_begin(thread);
  counters_at(thread, EDGE_ANNOTATION, now);
  emit_range_start(&thread->events, now, region_of(thread, domain, given), range);
  write_attributes(thread, now, given);
  thread_leave(thread);
  return range;
}

static int domain_push(struct nvtx_string *domain, const struct attributes *given) {
  struct thread *thread = traced_thread();
  if (!thread)
    return (thread = followed_thread()) ? annotate_push(track_of(domain), name_of(thread, given)) : NO_TRACKING;
  uint64_t now = event_begin(thread);
  counters_at(thread, EDGE_ANNOTATION, now);
  int level = annotate_push_at(thread, now, track_of(domain), name_of(thread, given));
  write_attributes(thread, now, given);
  thread_leave(thread);
  return level;
}

static int domain_pop(struct nvtx_string *domain) {
  return followed_thread() ? annotate_pop(track_of(domain)) : NO_TRACKING;
}

static void domain_end(struct nvtx_string *domain, uint64_t range) { annotate_range_stop(track_of(domain), range); }

static void mark_ex(const struct attributes *given) { domain_mark(NULL, given); }
static uint64_t start_ex(const struct attributes *given) { return domain_start(NULL, given); }
static int push_ex(const struct attributes *given) { return domain_push(NULL, given); }
static void end_plain(uint64_t range) { domain_end(NULL, range); }
static int pop_plain(void) { return domain_pop(NULL); }

#define ONLY(message_) (&(struct attributes){.size = sizeof(struct attributes), .message = (message_)})

/* The functions that exist for narrow strings, and again for wide ones. */
#define FOR_STRINGS(x, MESSAGE)                                                                                        \
  static void mark_##x(const void *text) { mark_ex(ONLY(MESSAGE(text))); }                                             \
  static uint64_t start_##x(const void *text) { return start_ex(ONLY(MESSAGE(text))); }                                \
  static int push_##x(const void *text) { return push_ex(ONLY(MESSAGE(text))); }                                       \
  static void domain_category_##x(struct nvtx_string *domain, uint32_t category, const void *text) {                   \
    DEFINE_LABEL(category_label, track_id(thread, track_of(domain)), category,                                         \
                 label_text(thread, nvtx_text(thread, MESSAGE(text))));                                                \
  }                                                                                                                    \
  static void category_##x(uint32_t category, const void *text) { domain_category_##x(NULL, category, text); }         \
  static void name_thread_##x(uint32_t tid, const void *text) {                                                        \
    DEFINE_LABEL(tid_label, tid, label_text(thread, nvtx_text(thread, MESSAGE(text))));                                \
  }                                                                                                                    \
  static void *register_##x(void *domain, const void *text) { return (void)domain, nvtx_register("", MESSAGE(text)); } \
  static void *create_##x(const void *text) { return nvtx_register("nvtx:", MESSAGE(text)); }
FOR_STRINGS(a, NARROW)
FOR_STRINGS(w, WIDE)

static void *const core_functions[] = {[1] = mark_ex, mark_a,     mark_w,     start_ex,      start_a,
                                       start_w,       end_plain,  push_ex,    push_a,        push_w,
                                       pop_plain,     category_a, category_w, name_thread_a, name_thread_w};
static void *const domain_functions[] = {
    [1] = domain_mark, domain_start, domain_end, domain_push, domain_pop, [8] = domain_category_a,
    domain_category_w, register_a,   register_w, create_a,    create_w};

struct export_table {
  size_t size;
  int (*get_slots)(int module, void ****slots, unsigned *count);
};

enum { CALLBACKS_TABLE = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5, MODULE_SYNC = 6 };

/* A slot that is left alone does nothing. */
static void fill_slots(const struct export_table *table, int module, void *const *functions, unsigned count) {
  void ***slots = NULL;
  unsigned slot_count = 0;
  if (!table->get_slots(module, &slots, &slot_count) || !slots) return;
  for (unsigned id = 1; id < count && id < slot_count; id++)
    if (functions[id] && slots[id]) *slots[id] = functions[id];
}

static int inject(const void *(*get_export_table)(uint32_t id)) {
  marking_thread();
  const struct export_table *table = image_recording() ? get_export_table(CALLBACKS_TABLE) : NULL;
  if (!table || table->size < sizeof *table) return false;
  fill_slots(table, MODULE_CORE, core_functions, COUNT(core_functions));
  fill_slots(table, MODULE_DOMAINS, domain_functions, COUNT(domain_functions));
  fill_slots(table, MODULE_SYNC, nvtx_sync_functions, COUNT(nvtx_sync_functions));
  return true;
}

#ifndef HOLDUP_STATIC
EXPORT extern __typeof__(inject) InitializeInjectionNvtx2 __attribute__((alias("inject")));
#else
/* It replaces a weak definition in NVTX's header. */
EXPORT __typeof__(&inject) InitializeInjectionNvtx2_fnptr = inject;

/* NVTX would prefer the library that the variable names, which cannot record here. Children get it back. */
static void drop_variable(struct thread *thread, bool forked) {
  (void)thread;
  for (char **variable = environ; !forked && *variable; variable++) {
    const char *path = after_prefix(*variable, "NVTX_INJECTION64_PATH=");
    if (!path || !contains(path, "/libholdup.so")) continue;
    /* Closing the gap would hide the auxiliary vector from code that looks for it after the environment. */
    *variable = "HOLDUP_NVTX=linked";
  }
}

AREA(.image_start = drop_variable);
#endif
