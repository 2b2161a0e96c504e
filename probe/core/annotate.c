#include "annotate.h"
#include "call.h"
#include "counters/counters.h"
#include "emit_gen.h"
#include "system.h"

enum { MAX_TRACKS = 4096, SILENT_LEVELS = 64, SILENT_RANGES = 1 << 16 };

/* An annotation that began during a pause, or before a fork, has no push in the stream, and so gets no pop. */
struct nesting {
  uint32_t depth, inherited;
  uint64_t silent; /* a bit for each level */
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

static uint64_t level_bit(uint32_t level) { return level < SILENT_LEVELS ? 1ULL << level : 0; }

int annotate_push_at(struct thread *thread, uint64_t now, struct track *track, uint32_t region) {
  struct nesting *nesting = nesting_of(thread, track);
  if (!nesting) return NO_LEVEL;
  uint32_t level = nesting->depth++;
  if (!region && level_bit(level)) nesting->silent |= level_bit(level);
  else emit_push(&thread->events, now, region ? region : track_region(thread, track, text_of(NULL)), level);
  return (int)level;
}

int annotate_pop_at(struct thread *thread, uint64_t now, struct track *track) {
  struct nesting *nesting = nesting_of(thread, track);
  if (!nesting) return NO_LEVEL;
  if (!nesting->depth) {
    if (!is_paused(thread)) emit_pop(&thread->events, now, track_id(thread, track), 0, true);
    return NO_LEVEL;
  }
  uint32_t level = --nesting->depth;
  if (level >= nesting->inherited && !(nesting->silent & level_bit(level)))
    emit_pop(&thread->events, now, track_id(thread, track), level, false);
  nesting->silent &= ~level_bit(level);
  nesting->inherited = smaller(nesting->inherited, level);
  return (int)level;
}

static uint64_t edge_begin(struct thread *thread, bool recording) {
  uint64_t now = event_begin(thread);
  if (recording) counters_at(thread, EDGE_ANNOTATION, now);
  return now;
}

int annotate_push(struct track *track, struct text name) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  if (!thread) return NO_LEVEL;
  uint64_t now = edge_begin(thread, recording);
  int level = annotate_push_at(thread, now, track, recording ? track_region(thread, track, name) : 0);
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

/* The ranges that began in a pause, whose stops are left out too. Ids count up, so only one that outlasts
 * SILENT_RANGES others is evicted, and seems unmatched. */
static uint64_t silent_ranges[SILENT_RANGES];

static uint64_t range_key(const struct track *track, uint64_t range) { return hash_with(0, (uintptr_t)track) + range; }

void annotate_range_start(struct track *track, struct text name, uint64_t range) {
  struct thread *thread = traced_thread();
  if (!thread && followed_thread())
    POKE(silent_ranges[range_key(track, range) % SILENT_RANGES], range_key(track, range));
  if (!thread) return;
  uint64_t now = edge_begin(thread, true);
  emit_range_start(&thread->events, now, track_region(thread, track, name), range);
  thread_leave(thread);
}

void annotate_range_stop(struct track *track, uint64_t range) {
  bool recording = traced_thread();
  struct thread *thread = followed_thread();
  uint64_t key = range_key(track, range), *silent = &silent_ranges[key % SILENT_RANGES];
  if (!thread || (PEEK(*silent) == key && __sync_bool_compare_and_swap(silent, key, 0))) return;
  uint64_t now = edge_begin(thread, recording);
  emit_range_stop(&thread->events, now, track_id(thread, track), range);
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
