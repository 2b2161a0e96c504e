/* Stack pointers alone do not tell: after an exception the next call may have a larger frame than the dead ones, and
 * so seem to lie inside them. Bases do, and on the thread's own stack each return address is a witness as well.
 * Other stacks are never read, since a fiber's may have been freed. There the unwinder decides, so a handler nests
 * in what it interrupted, and a fiber's calls end when the thread switches away from it. */
#include "liveness.h"
#include "unwind.h"

/* Arguments that a compiler pushed and has yet to pop. */
enum { DEFERRED_POPS = 32 };

static bool is_a_caller(struct thread *thread, const struct frame *frame) {
  return !frame->guessed && unwinds_to(thread, registers_here(), frame->base, frame->returns_to);
}

static const struct frame *below_overwritten(const struct frame *top, const struct frame *from) {
  for (int left = CHECKED_FRAMES; left && from->key; left--, from--)
    if (!frame_is_intact(from)) top = from - 1, left = CHECKED_FRAMES;
  return top;
}

static const struct frame *reaching_above(const struct frame *top, uintptr_t address) {
  while (top->foreign || top->base <= address) top--;
  return top;
}

/* The witnesses are the innermost frames, and those that the running code would have overwritten. */
static const struct frame *by_return_addresses(const struct thread *thread, const struct frame *top, uintptr_t sp) {
  top = below_overwritten(top, top);
  return on_own_stack(thread, sp) ? below_overwritten(top, reaching_above(top, sp)) : top;
}

/* A stack may also be an array within a frame. */
static bool on_another_stack(const struct thread *thread, const struct frame *top, uintptr_t address) {
  if (!on_own_stack(thread, address)) return true;
  top = reaching_above(top, address);
  return top->key && address > top->sp + DEFERRED_POPS && address < top->base - 2 * sizeof address;
}

/* Frames whose base is at most `sp` have returned, unless a handler runs above them. */
static const struct frame *on_this_stack(struct thread *thread, const struct frame *top, uintptr_t sp) {
  while (top->foreign) top--;
  return top->base > sp || is_a_caller(thread, top) ? top : reaching_above(top, sp);
}

const struct frame *live_at(struct thread *thread, const struct shadow *shadow, uintptr_t sp) {
  const struct frame *top = by_return_addresses(thread, shadow->top, sp);
  return on_another_stack(thread, top, sp) ? top : on_this_stack(thread, top, sp);
}

static bool encloses_foreign(struct thread *thread, const struct frame *outer, const struct frame *frame) {
  if (outer->guessed) return outer->base >= frame->base;
  return outer->base == frame->base || outer->sp == frame->base || is_a_caller(thread, outer);
}

/* Of the calls that share a frame, none can still run where the same hook is called again. */
static const struct frame *among_inlined(const struct frame *top, const struct frame *frame, bool outermost) {
  const struct frame *kept = top, *other = top;
  for (; other->base == frame->base; other--)
    if (other->site == frame->site || other->returns_to != frame->returns_to) kept = other - 1;
  /* A function may be inlined into itself. */
  return outermost && other != top && other[1].key != frame->key ? other : kept;
}

const struct frame *live_around(struct thread *thread, const struct shadow *shadow, struct frame *frame,
                                bool outermost) {
  const struct frame *top = by_return_addresses(thread, shadow->top, frame->base);
  frame->foreign = on_another_stack(thread, top, frame->base);
  if (!frame->foreign) top = on_this_stack(thread, top, frame->base - 1);
  while (top->foreign && !encloses_foreign(thread, top, frame)) top--;
  return among_inlined(top, frame, outermost);
}
