/* A hard omp_pause_resource, or ompt_finalize_tool, shuts libomp down and clears the flags that say which callbacks are
 * wanted. The next region starts it again, but it looks for a tool only once in its life.
 *
 * The flags start with a bit for the interface as a whole, and then one for a thread's beginning. ompt_set_callback
 * sets any but the first. So the probe finds their word by watching it follow that call, and sets the first bit itself.
 * It does so when the runtime creates its thread key, which is just before it announces its first thread. */
#include "restart.h"
#include "callbacks.h"
#include "core/loader.h"
#include "core/notice.h"
#include "core/slot.h"
#include <pthread.h>

#ifdef HOLDUP_STATIC

void restart_watch(ompt_lookup lookup) { (void)lookup; }

#else

enum { TOOL_ENABLED = 1, THREAD_BEGIN_ENABLED = 2 };

/* Of the runtime that has shut down. */
static ompt_set_callback set_callback;

/* All flags are clear before and after. */
static bool follows_registration(const volatile uint32_t *word, ompt_set_callback set) {
  if (*word) return false;
  set(ON_THREAD_BEGIN, probe_callbacks[ON_THREAD_BEGIN]);
  bool followed = *word == THREAD_BEGIN_ENABLED;
  set(ON_THREAD_BEGIN, NULL);
  return followed && !*word;
}

static volatile uint32_t *find_flags(ompt_set_callback set) {
  struct module runtime;
  if (module_find(NULL, (uintptr_t)set, &runtime) != MODULE_FOUND) return NULL;
  for (size_t i = 0; i < runtime.segment_count; i++) {
    const ElfW(Phdr) *segment = &runtime.segments[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
    uintptr_t start = runtime.bias + segment->p_vaddr, end = start + segment->p_memsz;
    for (volatile uint32_t *word = (void *)round_up(start, sizeof *word); (uintptr_t)(word + 1) <= end; word++)
      if (follows_registration(word, set)) return word;
  }
  return NULL;
}

/* The library for offloading has a tool of its own inside the runtime, which must not be finalized twice. */
static bool offloads(void) { return find_symbol(loaded_objects(), "__tgt_register_lib", NULL); }

static bool enable_again(ompt_set_callback set) {
  volatile uint32_t *flags = offloads() ? NULL : find_flags(set);
  if (!flags || !callbacks_register(set)) return false;
  callbacks_refuse_control(set);
  *flags |= TOOL_ENABLED;
  return true;
}

static int create_key_for_runtime(pthread_key_t *key, void (*destructor)(void *)) {
  ompt_set_callback set = object_at(SITE) == object_at(set_callback) ? set_callback : NULL;
  if (set) set_callback = NULL;
  if (set && image_recording() && !enable_again(set))
    give_up("its OpenMP runtime was shut down and started again, after which its waits look like work; "
            "pause it with omp_pause_soft");
  return pthread_key_create(key, destructor);
}

void restart_watch(ompt_lookup lookup) {
  set_callback = (ompt_set_callback)lookup("ompt_set_callback");
  redirect_calls(object_at(set_callback), "pthread_key_create", create_key_for_runtime);
}

#endif
