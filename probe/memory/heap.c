#include "heap.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "core/settings.h"
#include "io/aside.h"
#include "withdraw.h"

static struct heap_recorder *connected;

static struct origin allocated(uint64_t size, uint64_t weight, uint64_t heap, const void *site) {
  struct thread *thread = traced_thread();
  if (!thread) return (struct origin){0, 0};
  uint64_t ticks = aside_begin(thread);
  uint32_t stack = aside_stack(thread, site);
  emit_allocate(&thread->events, ticks, stack, size, weight, heap);
  thread_leave(thread);
  return (struct origin){stack, image.pid};
}

static void freed(struct origin origin, uint64_t weight, uint64_t heap) {
  uint32_t stack = origin.pid == (uint32_t)image.pid ? origin.stack : 0;
  struct thread *thread = stack ? followed_thread() : traced_thread(); /* Even in a pause, or it would look live. */
  if (!thread) return;
  uint64_t ticks = aside_begin(thread);
  emit_free(&thread->events, ticks, stack, weight, heap);
  thread_leave(thread);
}

/* The heap has changed unseen. */
static void thread_resume(struct thread *thread) {
  if (likely(!connected)) return;
  uint64_t now = ticks_now();
  call_before_event(thread, now);
  emit_free(&thread->events, now, 0, 0, PEEK(connected->heap));
}

static const struct link_map *wrapper_library(void) {
  const struct link_map *map = loaded_objects();
  while (map && find_symbol(map->l_next, HEAP_RECORDER, NULL)) map = map->l_next;
  return map;
}

/* Returns why the allocator is out of reach, or NULL. */
static const char *connect_library(struct thread *thread, uint64_t step) {
  const struct link_map *program = loaded_objects();
  if (!probe_link_map()) return "--memory cannot see a static program's allocator; link it without -static";
  struct heap_recorder *recorder = find_symbol(program, HEAP_RECORDER, NULL);
  if (!recorder) return "--memory cannot see its allocator, as LD_PRELOAD was changed; pass that variable on";
  if (!connected) withdraw_absent_operators(wrapper_library());
  if (find_symbol(program, "malloc", NULL) != find_symbol(program->l_next, "malloc", NULL))
    return "--memory cannot see an allocator inside the executable; link that as a shared library";
  connected = recorder;
  recorder->recording = &image_switch.recording;
  recorder->allocated = allocated;
  recorder->freed = freed;
  __atomic_store_n(&recorder->step, step, __ATOMIC_RELEASE);
  emit_watching(&thread->definitions, ticks_now(), false, step, PEEK(recorder->heap));
  return NULL;
}

static void image_begins(struct thread *thread, bool forked) {
  (void)forked;
  uint64_t step = setting_number("heap-step=", 0);
  if (likely(!step)) return;
  const char *reason = connect_library(thread, step);
  if (reason) emit_gave_up(&thread->definitions, ticks_now(), text_of(reason));
}

AREA(.image_start = image_begins, .thread_resume = thread_resume);
