/* libroctx64 tells one callback of its calls, which is how the probe sees those that a program makes through dlsym.
 * The probe registers first, so roctracer can still take its place. */
#include "core/annotate.h"
#include "core/loader.h"
#include "core/loading.h"
#include "label.h"
#include "library.h"
#include "roctx.h"

#ifndef HOLDUP_STATIC

#define LEGACY_ROCTX "libroctx64"
#define SET_CALLBACK "roctxRegisterTracerCallback"

enum { ROCTX_DOMAIN = 6 };
enum operation { MARK, PUSH, POP, START, STOP };

struct call_data {
  const char *message;
  uint64_t range;
};

static int on_call(int domain, enum operation operation, const struct call_data *call) {
  if (forwarding || domain != ROCTX_DOMAIN || !marking_thread()) return 0;
  switch (operation) {
  case MARK: annotate_mark(&roctx_track, text_of(call->message)); break;
  case PUSH: annotate_push(&roctx_track, text_of(call->message)); break;
  case POP: annotate_pop(&roctx_track); break;
  case START: annotate_range_start(&roctx_track, text_of(call->message), call->range); break;
  case STOP: annotate_range_stop(&roctx_track, call->range); break;
  }
  return 0;
}

typedef void (*callback_setter)(__typeof__(&on_call));

static bool has_roctracer(void) { return find_symbol(loaded_objects(), "roctracer_enable_domain_callback", NULL); }

static void register_callback(const struct load *load) {
  static callback_setter used;
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    callback_setter set_callback = own_symbol(map, SET_CALLBACK);
    /* An object may be announced twice, and roctracer may have registered in between. */
    if (!set_callback || (set_callback == used && has_roctracer()) || !marking_thread()) continue;
    set_callback(on_call);
    used = set_callback;
  }
}
ON_LOAD(LOAD_REFERENCES, register_callback);

/* Whether the library was opened for its own sake, and its callback may not be the probe's. */
static bool may_be_unseen(const struct link_map *map) {
  if (!contains(map->l_name, LEGACY_ROCTX) || root_of(map) != map || came_with_program(map)) return false;
  return !own_symbol(map, SET_CALLBACK) || has_roctracer();
}

static void warn_at_exit(struct thread *thread, uint64_t ticks, bool exiting) {
  if (!exiting || _r_debug.r_state != RT_CONSISTENT) return;
  for (const struct link_map *map = loaded_objects(); map; map = map->l_next)
    if (may_be_unseen(map))
      emit_gave_up(&thread->definitions, ticks,
                   text_of("calls through dlsym to " LEGACY_ROCTX " cannot be seen if it is old, or beside roctracer; "
                           "link to that library, or open librocprofiler-sdk-roctx instead"));
}

AREA(.thread_end = warn_at_exit);

#endif
