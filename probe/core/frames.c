#include "call.h"
#include "counters/counters.h"
#include "emit_gen.h"
#include "liveness.h"
#include "settings.h"
#include "short.h"
#include "system.h"

enum { FIRST_CAPACITY = 64, ENTER_SIZE = EVENT_FRAME + MAX_VARINT };

struct frame_limits frame_limits;
static struct track function_track = {.name = "function"};

/* How a forked child finds the calls of the thread that forked. */
static THREAD_LOCAL struct shadow *own;

static size_t room_for(size_t capacity) { return capacity * (sizeof(struct frame) + sizeof(struct entry)); }

static bool resize(struct shadow *shadow, size_t capacity) {
  struct entry *entries = allocate_pages(room_for(capacity));
  if (!entries) return image_stop(ENOMEM), false;
  struct shadow old = *shadow;
  struct frame *frames = (struct frame *)(entries + capacity);
  for (size_t i = 0; i < old.capacity; i++) frames[i] = old.first[i], entries[i] = old.entries[i];
  struct frame *limit = frames + smaller(capacity - 1, frame_limits.max_depth);
  *shadow = (struct shadow){frames + (old.top - old.first), limit, frames, entries, capacity, old.hooks};
  if (old.entries) KERNEL(munmap, old.entries, room_for(old.capacity));
  return true;
}

struct shadow *shadow_of(struct thread *thread) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (likely(shadow)) return shadow;
  char *page = allocate_pages(PAGE);
  /* The starts of pages compete for one set of the cache, and every hook reads several. */
  if (!page || !resize(shadow = (struct shadow *)(page + PAGE / 2), FIRST_CAPACITY)) return image_stop(ENOMEM), NULL;
  *shadow->first = (struct frame){.base = UINTPTR_MAX, .sp = UINTPTR_MAX, .guessed = true};
  return thread->area_states[AREA_FRAMES] = own = shadow;
}

uint32_t frame_region(struct thread *thread, enum frame_key type, uintptr_t key) {
  if (type == KEY_LABEL) return label_region(thread, (struct label *)key);
  if (type == KEY_NAME) return track_region(thread, &function_track, text_of((const char *)key));
  return track_function(thread, &function_track, key);
}

static uint64_t stamp(struct thread *thread, uint64_t now) {
  if (!now) call_before_event(thread, now = ticks_now());
  return now;
}

static uint8_t code_of_brief(void) {
  uint8_t event[ENTER_SIZE];
  emit_brief(&(struct stream){.at = event, .end = event + sizeof event}, 0, 0);
  return *event;
}

/* Entering at once and taking it back keeps every time exact, and shows a killed program's open calls. */
static bool take_back(struct stream *out, const struct entry *entry, uint64_t now) {
  if (!entry->start || entry->sequence != out->sequence ||
      now - smaller(now, entry->ticks) >= microseconds(frame_limits.min_nanos) / 1000)
    return false;
  if (out->at != entry->end) return POKE(*entry->start, code_of_brief()), true;
  stream_take_back(out, entry->start, entry->ticks_before);
  return true;
}

static void close_top(struct thread *thread, struct shadow *shadow, uint64_t now) {
  struct stream *out = &thread->events;
  if (counters_wanted(EDGE_FUNCTION) && !is_paused(thread)) counters_read(thread, now);
  stream_make_room(out, EVENT_FRAME);
  before_leave(shadow->top, out);
  if (!frame_limits.min_nanos || !take_back(out, &shadow->entries[shadow->top - shadow->first], now))
    emit_leave(out, now);
  ORDER();
}

void shadow_close_above(struct thread *thread, uint64_t now, const struct frame *kept) {
  for (struct shadow *shadow = thread->area_states[AREA_FRAMES]; shadow->top > kept; shadow->top--)
    if (!shadow->top->silent) close_top(thread, shadow, now = stamp(thread, now));
}

void frames_recover(struct thread *thread) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (!shadow || !shadow->top->key || shadow->top->silent) return;
  intptr_t at = (intptr_t)thread->events.at, edge = shadow->top->edge;
  shadow->top->edge = 0;
  if (edge < 0 ? at != -edge : at == edge) shadow->top--;
}

/* Opens the calls that began unrecorded. Their regions may be a parent process's. */
static void restate(struct thread *thread, struct shadow *shadow, uint64_t now) {
  struct frame *last = shadow->top < shadow->limit ? shadow->top : shadow->limit, *frame = last;
  while (frame->silent) frame--;
  while (frame++ < last) {
    frame->region = frame_region(thread, frame->key_type, frame->key);
    emit_inside(&thread->events, now = stamp(thread, now), frame->region);
    shadow->entries[frame - shadow->first].start = NULL;
    frame->edge = 0;
    frame->silent = false;
  }
}

void shadow_push_filled(struct thread *thread, uint64_t now) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  struct frame *frame = shadow->top + 1;
  struct stream *out = &thread->events;
  if (frame > shadow->limit || is_paused(thread)) {
    frame->silent = true;
    ORDER();
    shadow->top = frame;
    return;
  }
  now = stamp(thread, now);
  if (unlikely(shadow->top->silent)) restate(thread, shadow, now);
  counters_at(thread, EDGE_FUNCTION, now);
  if (!stream_make_room(out, ENTER_SIZE)) return;
  struct entry *entry = &shadow->entries[frame - shadow->first];
  *entry = (struct entry){out->at, NULL, out->ticks, now, out->sequence};
  before_enter(shadow, frame, out);
  emit_enter(out, now, frame->region);
  entry->end = out->at;
}

void shadow_push(struct thread *thread, uint64_t now, const struct frame *frame) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (unlikely(shadow->top + 1 == shadow->first + shadow->capacity) && !resize(shadow, 2 * shadow->capacity)) return;
  shadow->top[1] = *frame;
  shadow_push_filled(thread, now);
}

/* Nothing tells when a jump leaves a function that was inlined into one that goes on. */
static void close_late(struct thread *thread, uint64_t now, const struct frame *kept, uintptr_t running_base) {
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (unlikely(kept < shadow->top) && kept->base == running_base && kept[1].base == running_base && !kept->guessed &&
      !kept[1].silent)
    WARN_ONCE(thread, "an exception or a jump left an inlined function unseen, so later calls may seem to be that "
                      "function's; build with -fno-inline, or with clang's -finstrument-functions-after-inlining");
  shadow_close_above(thread, now, kept);
}

void shadow_enter(struct thread *thread, uint64_t now, struct frame *frame, bool outermost) {
  struct shadow *shadow = shadow_of(thread);
  if (!shadow) return;
  frame->foreign = shadow->top->foreign;
  if (frame->guessed || !plainly_nests(thread, shadow->top, frame->base, frame->site, outermost))
    close_late(thread, now, live_around(thread, shadow, frame, outermost), frame->base);
  shadow_push(thread, now, frame);
}

static bool same_function(const struct frame *a, const struct frame *b) {
  /* A compiler need not merge equal strings. */
  return a->key == b->key || (a->key_type == KEY_NAME && b->key_type == KEY_NAME && a->base == b->base &&
                              same_string((const char *)a->key, (const char *)b->key));
}

void shadow_leave(struct thread *thread, uint64_t now, const struct frame *frame) {
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (!shadow) return;
  const struct frame *open = shadow->top;
  for (; open->key; open--)
    if (same_function(open, frame) && (open->base == frame->base || (open->guessed && open->sp >= frame->sp)))
      return close_late(thread, now, open, open->base), shadow_close_above(thread, now, open - 1);
  /* An optimiser may move a function's end into a frame of its own. */
  open = shadow->top;
  if (open->key == frame->key && (open->sp == frame->base || open->guessed)) shadow_close_above(thread, now, open - 1);
}

static ALWAYS_INLINE bool has_short_edge(const struct thread *thread, const struct shadow *shadow, uint64_t now) {
  return shadow && !shadow->top->silent && !shadow->top->foreign && records_plainly(thread) &&
         fits_short(&thread->events, now);
}

#define JUST_BELOW return_at(-(int64_t)sizeof(void *))

static ALWAYS_INLINE bool enters_plainly(struct thread *thread, uint64_t now, struct label *label, uintptr_t base) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  uint32_t region = cached_id(&label->cached);
  if (unlikely(!region || !has_short_edge(thread, shadow, now) || shadow->top >= shadow->limit || is_paused(thread) ||
               !plainly_nests(thread, shadow->top, base, 0, true)))
    return false;
  struct frame *frame = shadow->top + 1;
  frame->base = base;
  frame->sp = base - 2 * sizeof base;
  frame->returns = JUST_BELOW;
  frame->returns_to = return_address_at(base, JUST_BELOW);
  frame->site = 0;
  frame->key = (uintptr_t)label;
  frame->region = region;
  frame->traits = (struct frame){.key_type = KEY_LABEL}.traits;
  uint8_t size;
  uint32_t encoded = short_region(region, &size);
  before_enter(shadow, frame, &thread->events);
  emit_short(&thread->events, now, SHORT_ENTER, encoded, size);
  return true;
}

void frame_enter(struct thread *thread, uint64_t now, struct label *label, uintptr_t base) {
  if (likely(enters_plainly(thread, now, label, base))) return;
  struct frame frame = {.base = base,
                        .sp = base - 2 * sizeof base,
                        .returns = JUST_BELOW,
                        .returns_to = return_address_at(base, JUST_BELOW),
                        .key = (uintptr_t)label,
                        .region = label_region(thread, label),
                        .key_type = KEY_LABEL};
  shadow_enter(thread, now, &frame, true);
}

void frame_leave(struct thread *thread, uint64_t now, struct label *label, uintptr_t base) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (likely(has_short_edge(thread, shadow, now) && shadow->top->key == (uintptr_t)label &&
             shadow->top->base == base)) {
    before_leave(shadow->top, &thread->events);
    emit_short(&thread->events, now, SHORT_LEAVE, 0, 0);
    shadow->top--;
    return;
  }
  shadow_leave(thread, now, &(struct frame){.base = base, .sp = base, .key = (uintptr_t)label, .key_type = KEY_LABEL});
}

void frames_close_dead(struct thread *thread, uint64_t now, uintptr_t sp) {
  shadow_close_above(thread, now, live_at(thread, thread->area_states[AREA_FRAMES], sp));
}

static void catch_up(struct thread *thread, uint64_t now) {
  frames_close_dead(thread, now, registers_here().sp);
  if (!is_paused(thread)) restate(thread, thread->area_states[AREA_FRAMES], now);
}

static void start_image(struct thread *thread, bool forked) {
  (void)thread, (void)forked;
  frame_limits = (struct frame_limits){setting_number("max-depth=", UINT32_MAX), setting_number("min-duration=", 0)};
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  if (!own) return (void)(own = thread->area_states[AREA_FRAMES]);
  thread->area_states[AREA_FRAMES] = own;
  for (struct frame *frame = own->top; frame->key; frame--) frame->silent = true;
  catch_up(thread, ticks);
}

static void resume_thread(struct thread *thread) {
  if (own) catch_up(thread, 0);
}

static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  if (own) shadow_close_above(thread, ticks, own->first);
  if (!exiting) own = NULL;
}

AREA(.image_start = start_image, .thread_start = start_thread, .thread_end = end_thread,
     .thread_resume = resume_thread);
