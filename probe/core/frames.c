#include "emit_gen.h"
#include "shadow.h"
#include "system.h"
#include "unwind.h"

enum { FIRST_CAPACITY = 64, CHECKED_FRAMES = 8 };

static void close_above(struct thread *thread, struct shadow *shadow, const struct frame *kept, uint64_t now) {
  for (; shadow->top > kept; shadow->top--)
    if (shadow->top->region) emit_leave(&thread->events, now);
}

struct shadow *shadow_of(struct thread *thread) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (likely(shadow)) return shadow;
  if (!(shadow = allocate_pages(sizeof *shadow + FIRST_CAPACITY * sizeof(struct frame))))
    return image_stop(ENOMEM), NULL;
  shadow->top = shadow->first = (struct frame *)(shadow + 1);
  shadow->last = shadow->first + FIRST_CAPACITY - 1;
  shadow->first->base = UINTPTR_MAX;
  return thread->area_states[AREA_FRAMES] = shadow;
}

static bool grow(struct shadow *shadow) {
  size_t count = shadow->last + 1 - shadow->first;
  struct frame *frames = allocate_pages(2 * count * sizeof *frames);
  if (!frames) return image_stop(ENOMEM), false;
  for (size_t i = 0; i < count; i++) frames[i] = shadow->first[i];
  *shadow = (struct shadow){frames + count - 1, frames, frames + 2 * count - 1};
  return true;
}

void frames_close_dead(struct thread *thread, uint64_t now, uintptr_t sp) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  const struct frame *kept = shadow->top;
  while (on_own_stack(thread, sp) && kept->base <= sp) kept--;
  close_above(thread, shadow, kept, now);
}

void shadow_enter(struct thread *thread, uint64_t now, const struct frame *frame, bool outermost) {
  struct shadow *shadow = shadow_of(thread);
  if (!shadow) return;
  frames_close_dead(thread, now, frame->base - !outermost);
  if (shadow->top == shadow->last && !grow(shadow)) return;
  *++shadow->top = *frame;
  emit_enter(&thread->events, now, frame->region);
}

void shadow_leave(struct thread *thread, uint64_t now, uintptr_t key, uintptr_t base) {
  struct shadow *shadow = shadow_of(thread);
  for (const struct frame *frame = shadow ? shadow->top : NULL; frame && frame > shadow->first; frame--)
    if (frame->base == base && frame->key == key) return close_above(thread, shadow, frame - 1, now);
}

void frame_enter(struct thread *thread, uint64_t now, struct label *label, uintptr_t base) {
  struct frame frame = {base, ((uintptr_t *)base)[-1], (uintptr_t)label, 0, label_region(thread, label)};
  shadow_enter(thread, now, &frame, true);
}

void frame_leave(struct thread *thread, uint64_t now, struct label *label, uintptr_t base) {
  shadow_leave(thread, now, (uintptr_t)label, base);
}

static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)exiting;
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (shadow) close_above(thread, shadow, shadow->first, ticks);
}

AREA(.thread_end = end_thread);
