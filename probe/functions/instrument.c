/* The hooks of -finstrument-functions. Their quick path does what hook_called would, for a known site whose call
 * plainly nests, with one clock read and no call. */
#include "core/clock.h"
#include "core/liveness.h"
#include "core/real.h"
#include "counters/counters.h"
#include "hooks.h"
#include "next.h"

typedef void hook(void *function, void *caller);
hook __cyg_profile_func_enter, __cyg_profile_func_exit;

/* Returns whether it has entered the probe. */
static ALWAYS_INLINE bool enter_quickly(struct thread *thread, uintptr_t sp) {
  if (unlikely(!image_recording() || quick.generation != PEEK(image.generation) || thread->busy)) return false;
  thread->busy = sp - sizeof sp;
  ORDER();
  return true;
}

static ALWAYS_INLINE bool records_plainly(const struct thread *thread) {
  return likely(PEEK(*pause_word) == PEEK(thread->pause.awake_in) && !thread->call.open) &&
         !counters_wanted(EDGE_FUNCTION);
}

static NOINLINE void write_long(struct thread *thread, uint64_t now, uint32_t region) {
  if (region) emit_enter(&thread->events, now, region);
  else emit_leave(&thread->events, now);
  thread_leave(thread);
}

/* Hooks of the program's own, in one of its libraries, must still see every call. glibc's do nothing. */
static const struct next_hooks { hook *enter, *leave; } * programs_hooks(void) {
  static struct next_hooks next;
  static bool known;
  if (unlikely(!__atomic_load_n(&known, __ATOMIC_ACQUIRE))) {
    next = (struct next_hooks){NEXT_OR_NULL(__cyg_profile_func_enter), NEXT_OR_NULL(__cyg_profile_func_exit)};
    __atomic_store_n(&known, true, __ATOMIC_RELEASE);
  }
  return &next;
}

static NOINLINE void enter_slowly(void *function, void *caller, uintptr_t pc, uintptr_t sp, uintptr_t fp) {
  const struct next_hooks *next = programs_hooks();
  if (next->enter) next->enter(function, caller);
  struct hook_call call = {(uintptr_t)function, KEY_ADDRESS, {pc, sp, fp}, false};
  hook_called(&call, true, !next->enter && !next->leave);
}

static NOINLINE void leave_slowly(void *function, void *caller, uintptr_t pc, uintptr_t sp, uintptr_t fp) {
  const struct next_hooks *next = programs_hooks();
  struct hook_call call = {(uintptr_t)function, KEY_ADDRESS, {pc, sp, fp}, pc == (uintptr_t)caller};
  hook_called(&call, false, !next->enter && !next->leave);
  if (next->leave) next->leave(function, caller);
}

static ALWAYS_INLINE void push(struct thread *thread, const struct site *site, uintptr_t base, uintptr_t sp,
                               bool foreign) {
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  struct frame *frame = shadow->top + 1;
  *frame = (struct frame){base, sp, return_address_at(base), site->pc, site->key, site->region, .foreign = foreign};
  uint64_t now = cycle_counter();
  bool written = emit_short(&thread->events, now, SHORT_ENTER, site->short_region, site->short_size);
  shadow->top = frame;
  if (unlikely(!written)) return write_long(thread, now, site->region);
  thread_leave(thread);
}

/* For calls from code that is not followed, and on other stacks. */
static NOINLINE void enter_less_quickly(void *function, void *caller, uintptr_t pc, uintptr_t sp, uintptr_t fp,
                                        const struct site *site) {
  struct thread *thread = self;
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  uintptr_t base = quick_base(site, (struct registers){pc, sp, fp});
  if (site->quick && shadow->top < shadow->limit && !shadow->top->silent && records_plainly(thread) &&
      plainly_nests(thread, shadow->top, base, pc, site->outermost))
    return push(thread, site, base, sp, shadow->top->foreign);
  thread_leave(thread);
  if (!site->pc || site->region) enter_slowly(function, caller, pc, sp, fp);
}

static NOINLINE void leave_unless_excluded(void *function, void *caller, uintptr_t pc, uintptr_t sp, uintptr_t fp) {
  const struct site *site = site_place(quick.table, quick.mask, pc, (uintptr_t)function);
  bool excluded = site->pc && !site->region;
  thread_leave(self);
  if (!excluded) leave_slowly(function, caller, pc, sp, fp);
}

EXPORT void __cyg_profile_func_enter(void *function, void *caller) {
  struct registers at = CALLERS_REGISTERS;
  struct thread *thread = self;
  if (!enter_quickly(thread, at.sp)) return enter_slowly(function, caller, at.pc, at.sp, at.fp);
  const struct site *site = site_place(quick.table, quick.mask, at.pc, (uintptr_t)function);
  if (unlikely(site->pc && !site->region)) return thread_leave(thread);
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  uintptr_t base = quick_base(site, at);
  if (likely(site->quick && shadow->top < shadow->limit && frame_is_plain(shadow->top) && records_plainly(thread) &&
             directly_nests(shadow->top, base, at.pc, site->outermost)))
    return push(thread, site, base, at.sp, false);
  enter_less_quickly(function, caller, at.pc, at.sp, at.fp, site);
}

EXPORT void __cyg_profile_func_exit(void *function, void *caller) {
  struct registers at = CALLERS_REGISTERS;
  struct thread *thread = self;
  if (!enter_quickly(thread, at.sp)) return leave_slowly(function, caller, at.pc, at.sp, at.fp);
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  struct frame *top = shadow->top;
  /* gcc ends a function that returns nothing by a jump here. */
  if (unlikely(top->key != (uintptr_t)function || at.sp != (at.pc == (uintptr_t)caller ? top->base : top->sp) ||
               top->silent || !records_plainly(thread)))
    return leave_unless_excluded(function, caller, at.pc, at.sp, at.fp);
  uint64_t now = cycle_counter();
  bool written = emit_short(&thread->events, now, SHORT_LEAVE, 0, 0);
  shadow->top = top - 1;
  if (unlikely(!written)) return write_long(thread, now, 0);
  thread_leave(thread);
}
