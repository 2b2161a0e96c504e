#include "hooks.h"
#include "core/altstack.h"
#include "core/call.h"
#include "core/system.h"
#include "core/unwind.h"
#include "selection.h"
#include <signal.h>

THREAD_LOCAL struct quick quick;

static struct hooks *known_hooks(const struct thread *thread) {
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  return shadow ? shadow->hooks : NULL;
}

static struct hooks *hooks_of(struct thread *thread) {
  struct shadow *shadow = shadow_of(thread);
  if (unlikely(shadow && !shadow->hooks) && !(shadow->hooks = allocate_pages(sizeof(struct hooks)))) image_stop(ENOMEM);
  return known_hooks(thread);
}

/* A program with small functions spends most of its time in the hooks, so most signals arrive there. */
static void postpone(struct hooks *hooks, const struct hook_call *call, bool entering) {
  uint32_t index = __atomic_fetch_add(&hooks->postponed_count, 1, __ATOMIC_RELAXED);
  if (index < MAX_POSTPONED)
    hooks->postponed[index] = (struct postponed){ticks_now(), call->key, call->key_type, entering};
  POKE(quick.generation, 0);
}

static void replay(struct thread *thread, struct postponed *place, size_t depth) {
  struct postponed call = *place;
  POKE(place->key, 0); /* in case a handler jumps out of the replay */
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  if (!call.key || !is_selected(thread, call.key_type, call.key)) return;
  if (call.entering) {
    uint32_t region = frame_region(thread, call.key_type, call.key);
    shadow_push(thread, call.ticks,
                &(struct frame){.key = call.key, .region = region, .key_type = call.key_type, .guessed = true});
  } else if (shadow->top > shadow->first + depth) {
    shadow_close_above(thread, call.ticks, shadow->top - 1);
  }
}

static NOINLINE void catch_up(struct thread *thread, struct hooks *hooks) {
  const struct shadow *shadow = thread->area_states[AREA_FRAMES];
  size_t depth = shadow->top - shadow->first;
  uint32_t done = 0;
  call_before_event(thread, ticks_now());
  while (!__sync_bool_compare_and_swap(&hooks->postponed_count, done, 0)) {
    if (done < MAX_POSTPONED) replay(thread, &hooks->postponed[done], depth);
    done++;
  }
  shadow_close_above(thread, 0, shadow->first + depth);
  if (done > MAX_POSTPONED)
    WARN_ONCE(thread, "some calls in a signal's handler were dropped; build the handler without instrumentation");
}

/* A handler may do that by siglongjmp. Its alternate stack may lie within the thread's own. */
static bool jumped_out_of_probe(const struct thread *thread, struct registers at) {
  if (!on_own_stack(thread, thread->busy) || !on_own_stack(thread, at.sp)) return false;
  if (at.sp <= thread->busy) return plain_calls_up_to(thread, at, thread->busy);
  return !altstack_holds(at.sp);
}

static NOINLINE struct thread *interrupted_thread(const struct hook_call *call, bool entering) {
  struct thread *thread = self;
  if (!image_recording() || !thread || !known_hooks(thread)) return NULL;
  if (!jumped_out_of_probe(thread, call->at)) return postpone(known_hooks(thread), call, entering), NULL;
  call_recover(thread);
  return thread;
}

static void follow(struct thread *thread, const struct site *site, const struct hook_call *call, bool entering) {
  struct frame frame = {.base = call->jumped ? call->at.sp : site_base(site, call->at),
                        .sp = call->at.sp,
                        .site = call->at.pc,
                        .key = call->key,
                        .region = site->region,
                        .returns = site->returns,
                        .key_type = call->key_type,
                        .guessed = site->guessed};
  if (!entering) return shadow_leave(thread, 0, &frame);
  if (!site->guessed) frame.returns_to = return_address_at(frame.base, site->returns);
  shadow_enter(thread, 0, &frame, site->outermost);
}

void hook_called(const struct hook_call *call, bool entering, bool may_skip) {
  /* A library's constructors may run before the probe's. */
  if (unlikely(!image_recording())) image_start();
  struct thread *thread = traced_thread();
  if (unlikely(!thread) && !(thread = followed_thread()) && !(thread = interrupted_thread(call, entering))) return;
  THREAD_ENTER(thread);
  struct hooks *hooks = hooks_of(thread);
  if (hooks && sites_refresh(&hooks->sites)) {
    may_skip = may_skip && clock_state.cycles;
    POKE(quick.generation, may_skip ? hooks->sites.generation : 0);
    ORDER();
    if (unlikely(PEEK(hooks->postponed_count))) catch_up(thread, hooks);
    const struct site *site = site_of(thread, &hooks->sites, call);
    quick.table = hooks->sites.table;
    quick.mask = hooks->sites.mask;
    if (site && site->region) follow(thread, site, call, entering);
  }
  thread_leave(thread);
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  quick.generation = 0;
  if (known_hooks(thread)) known_hooks(thread)->postponed_count = 0;
}

AREA(.thread_start = start_thread);
