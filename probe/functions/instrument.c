/* The hooks of -finstrument-functions. Their quick path does what hook_called would, for a known site whose call
 * plainly nests, with one clock read and no call. */
#include "core/clock.h"
#include "core/liveness.h"
#include "core/real.h"
#include "counters/counters.h"
#include "hooks.h"
#include "next.h"

typedef void hook(void *function, void *caller);
hook __cyg_profile_func_enter, __cyg_profile_func_exit, __pat_tp_func_entry, __pat_tp_func_return;

/* Returns the thread's shadow stack, having entered the probe, or NULL. */
static ALWAYS_INLINE struct shadow *quick_shadow(struct thread *thread) {
  if (unlikely(!is_ready(thread))) return NULL;
  struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (unlikely(!shadow || !shadow->hooks || ((struct hooks *)shadow->hooks)->quick_in != PEEK(image.generation)))
    return NULL;
  THREAD_ENTER(thread);
  return shadow;
}

static ALWAYS_INLINE bool records_plainly(const struct thread *thread) {
  return likely(PEEK(*pause_word) == PEEK(thread->pause.awake_in) && !thread->call.open) &&
         !counters_wanted(EDGE_FUNCTION);
}

static ALWAYS_INLINE const struct site *known_site(const struct shadow *shadow, uintptr_t pc, uintptr_t key) {
  return site_place(&((const struct hooks *)shadow->hooks)->sites, pc, key);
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

EXPORT void __cyg_profile_func_enter(void *function, void *caller) {
  struct registers at = CALLERS_REGISTERS;
  struct thread *thread = self;
  struct shadow *shadow = quick_shadow(thread);
  if (unlikely(!shadow)) return enter_slowly(function, caller, at.pc, at.sp, at.fp);
  const struct site *site = known_site(shadow, at.pc, (uintptr_t)function);
  if (site->pc && !site->region) return thread_leave(thread);
  struct frame *top = shadow->top;
  uintptr_t base = site_base(site, at);
  if (unlikely(!site->pc || site->guessed || top >= shadow->limit || !top->open || !records_plainly(thread) ||
               !plainly_nests(thread, top, base, return_address_at(base), at.pc, site->outermost)))
    return thread_leave(thread), enter_slowly(function, caller, at.pc, at.sp, at.fp);
  top[1] = (struct frame){
      base,         at.sp, return_address_at(base), at.pc, (uintptr_t)function, site->region, KEY_ADDRESS, true,
      top->foreign, false};
  uint64_t now = cycle_counter();
  bool written = emit_short(&thread->events, now, SHORT_ENTER, site->short_region);
  shadow->top = top + 1;
  if (unlikely(!written)) return write_long(thread, now, site->region);
  thread_leave(thread);
}

EXPORT void __cyg_profile_func_exit(void *function, void *caller) {
  struct registers at = CALLERS_REGISTERS;
  struct thread *thread = self;
  struct shadow *shadow = quick_shadow(thread);
  if (unlikely(!shadow)) return leave_slowly(function, caller, at.pc, at.sp, at.fp);
  struct frame *top = shadow->top;
  /* gcc ends a function that returns nothing by a jump here. */
  if (unlikely(top->key != (uintptr_t)function || at.sp != (at.pc == (uintptr_t)caller ? top->base : top->sp) ||
               !top->open || !records_plainly(thread))) {
    const struct site *site = known_site(shadow, at.pc, (uintptr_t)function);
    bool excluded = site->pc && !site->region;
    thread_leave(thread);
    if (!excluded) leave_slowly(function, caller, at.pc, at.sp, at.fp);
    return;
  }
  uint64_t now = cycle_counter();
  bool written = emit_short(&thread->events, now, SHORT_LEAVE, (struct short_region){0});
  shadow->top = top - 1;
  if (unlikely(!written)) return write_long(thread, now, 0);
  thread_leave(thread);
}

/* Cray's names for the same. */
EXPORT hook __pat_tp_func_entry __attribute__((alias("__cyg_profile_func_enter")));
EXPORT hook __pat_tp_func_return __attribute__((alias("__cyg_profile_func_exit")));
