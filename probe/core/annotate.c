#include "annotate.h"
#include "call.h"
#include "counters/counters.h"
#include "emit_gen.h"
#include "put_off_annotation.h"
#include "system.h"

enum { MAX_TRACKS = 4096 };

/* An annotation that began before a fork has no push in the child's stream, and so gets no pop. */
struct nesting {
  uint32_t depth, inherited;
};

static uint32_t track_count;

/* How a forked child finds the state of the thread that forked. */
static THREAD_LOCAL struct nesting *own;

static NOINLINE void give_index(struct thread *thread, struct track *track) {
  uint32_t index = __atomic_add_fetch(&track_count, 1, __ATOMIC_RELAXED);
  if (index >= MAX_TRACKS) WARN_ONCE(thread, "annotations past the 4095th track were dropped; use fewer");
  __sync_bool_compare_and_swap(&track->index, 0, index);
}

static struct nesting *nesting_of(struct thread *thread, struct track *track) {
  if (unlikely(!PEEK(track->index))) give_index(thread, track);
  void **state = &thread->area_states[AREA_ANNOTATIONS];
  if (unlikely(!*state) && !(*state = own = allocate_pages(MAX_TRACKS * sizeof *own))) image_stop(ENOMEM);
  return *state && track->index < MAX_TRACKS ? (struct nesting *)*state + track->index : NULL;
}

/* Enters the probe. In a pause it leaves what is put off alone, and `write_at` must then precede any event. */
static uint64_t edge_begin(struct thread *thread, bool recording) {
  if (unlikely(!recording)) return THREAD_ENTER(thread), ticks_now();
  uint64_t now = event_begin(thread);
  counters_at(thread, EDGE_ANNOTATION, now);
  return now;
}

static struct stream *write_at(struct thread *thread, uint64_t now) {
  if (unlikely(thread->put_off.any || thread->call.open)) call_before_event(thread, now);
  return &thread->events;
}

int annotate_push_at(struct thread *thread, uint64_t now, struct track *track, struct text name) {
  struct nesting *nesting = nesting_of(thread, track);
  if (!nesting) return NO_LEVEL;
  uint32_t level = nesting->depth++;
  if (likely(!is_paused(thread)) || !put_off_push(thread, now, track, name, level))
    emit_push(write_at(thread, now), now, track_region(thread, track, name), level);
  return (int)level;
}

int annotate_pop_at(struct thread *thread, uint64_t now, struct track *track) {
  struct nesting *nesting = nesting_of(thread, track);
  if (!nesting) return NO_LEVEL;
  if (!nesting->depth) {
    if (!is_paused(thread)) emit_pop(write_at(thread, now), now, track_id(thread, track), 0, true);
    return NO_LEVEL;
  }
  uint32_t level = --nesting->depth;
  if (level >= nesting->inherited &&
      (likely(!thread->put_off.annotations) || !put_off_cancel_push(thread, track, level)))
    emit_pop(write_at(thread, now), now, track_id(thread, track), level, false);
  nesting->inherited = smaller(nesting->inherited, level);
  return (int)level;
}

int annotate_push(struct track *track, struct text name) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  if (!thread) return NO_LEVEL;
  int level = annotate_push_at(thread, edge_begin(thread, recording), track, name);
  thread_leave(thread);
  return level;
}

int annotate_pop(struct track *track) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  if (!thread) return NO_LEVEL;
  int level = annotate_pop_at(thread, edge_begin(thread, recording), track);
  thread_leave(thread);
  return level;
}

void annotate_range_start(struct track *track, struct text name, uint64_t range) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  if (!thread) return;
  uint64_t now = edge_begin(thread, recording);
  if (recording || !put_off_range(thread, now, track, name, range))
    emit_range_start(write_at(thread, now), now, track_region(thread, track, name), range);
  thread_leave(thread);
}

void annotate_range_stop(struct track *track, uint64_t range) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  if (!thread || (!recording && put_off_cancel_range(track, range))) return;
  uint64_t now = edge_begin(thread, recording);
  emit_range_stop(write_at(thread, now), now, track_id(thread, track), range);
  thread_leave(thread);
}

void annotate_mark(struct track *track, struct text name) {
  struct thread *thread = traced_thread();
  if (!thread) return;
  uint64_t now = event_begin(thread);
  emit_mark(&thread->events, now, track_region(thread, track, name));
  thread_leave(thread);
}

void annotate_value(struct track *track, struct text name, double value) {
  struct thread *thread = traced_thread();
  if (!thread) return;
  uint64_t now = event_begin(thread);
  emit_value(&thread->events, now, track_region(thread, track, name), value);
  thread_leave(thread);
}

uint64_t annotate_new_range(void) {
  static uint64_t last;
  return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  bool forked = own;
  if (forked) thread->area_states[AREA_ANNOTATIONS] = own;
  own = thread->area_states[AREA_ANNOTATIONS];
  for (uint32_t index = 1; own && index <= smaller(PEEK(track_count), MAX_TRACKS - 1); index++) {
    uint32_t depth = forked ? own[index].depth : 0;
    own[index] = (struct nesting){.depth = depth, .inherited = depth};
  }
}

static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)thread, (void)ticks;
  if (!exiting) own = NULL;
}

AREA(.thread_start = start_thread, .thread_end = end_thread);
