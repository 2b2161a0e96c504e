#include "call.h"
#include "again.h"
#include "define.h"
#include "frames.h"
#include "handler_work.h"
#include "polling.h"
#include "put_off_annotation.h"
#include "sampler.h"
#include "stack.h"
#include "unwind.h"

enum {
  LONG_WAIT_MICROS = 200, /* worth a whole stack, whatever the budget */
  CALL_EVENTS_SIZE = 2 * EVENT_FRAME + 10 * MAX_VARINT,
};

uint64_t lapsed_canary = UINT64_MAX;

void call_write_begin(struct thread *thread) {
  if (thread->call.written) return;
  if (unlikely(thread->put_off.annotations)) put_off_write_annotations(thread);
  struct stream *out = &thread->events;
  const struct status *status = thread->status;
  uint32_t kind = status->kind, slot = slot_of(status);
  struct wait_key key = key_of(status);
  take_from_status(thread);
  emit_begin(out, status->ticks, kind, status->object, status->stack, status->timed, status->holder, status->mutex,
             status->held_count, status->name);
  thread->recent_waits[slot] = key;
  out->repeatable = (out->repeatable | 1U << slot) & ~message_bit(slot);
  out->within = (struct within){kind, status->object, status->stack, status->name};
}

static void calibrate_if_due(struct thread *thread, uint64_t now) {
  if (unlikely(now > PEEK(clock_state.next_calibration))) clock_calibrate(&thread->definitions);
}

static NOINLINE bool close_in_full(struct thread *thread, uint64_t ticks, int code, pid_t child) {
  if (unlikely(thread->call.handler_nested)) handler_work_end(thread, ticks); /* The handler has jumped out. */
  bool paused =
      unlikely(thread->call.began_in) && !thread->call.written && thread->call.began_in == current_pause(thread);
  if (paused) {
    thread->status->kind = 0;
  } else {
    call_write_begin(thread);
    emit_end(&thread->events, ticks, code, child);
  }
  thread->events.within.kind = 0;
  ORDER();
  thread->call.open = false;
  return !paused;
}

bool call_write_end(struct thread *thread, uint64_t ticks, int code, pid_t child) {
  bool written = true;
  if (!code && !child && can_repeat(thread, AGAIN_SIZE)) close_again(thread, ticks);
  else written = close_in_full(thread, ticks, code, child);
  calibrate_if_due(thread, ticks);
  return written;
}

void call_abandon(struct thread *thread, uint64_t now) {
  if (unlikely(poll_is_open(thread))) poll_close(thread, now);
  if (thread->call.open) {
    bool yielding = !thread->call.frame;
    call_write_end(thread, yielding ? smaller(thread->yield_end, now) : now, yielding ? 0 : ECANCELED, 0);
    thread->voluntary_switches = -1;
  }
  thread->yield_end = 0;
}

void call_recover(struct thread *thread) {
  frames_recover(thread);
  /* There is no telling which of its events were written, so later ones might not pair up. */
  if (thread->call.open && thread->call.written) image_stop(EINTR);
  thread->status->kind = 0;
  thread->call = (struct open_call){0};
  thread->yield_end = 0;
}

/* Cancellation, exceptions and longjmp skip the wrapper's end. Its frame is then below the stack
 * pointer, or overwritten, or lies untouched within a frame of the program's. `may_switch` says that the thread may
 * have gone on to another fiber meanwhile. A fiber's stack is not read, since it may have been freed. */
static bool is_live(struct thread *thread, const uint64_t *canary, uint64_t expected, uintptr_t sp,
                    const struct registers *interrupted, bool may_switch) {
  uintptr_t frame = (uintptr_t)canary;
  if (on_own_stack(thread, frame)) {
    if ((on_own_stack(thread, sp) && sp > frame) || *canary != expected) return false;
  } else {
    if (sp >= frame || on_own_stack(thread, sp)) return false;
    if (!may_switch) return true;
  }
  enum stack_place place = place_in_stack(thread, interrupted ? *interrupted : registers_here(), frame);
  return place != PLACE_IN_PROGRAM && (place != PLACE_ELSEWHERE || !may_switch);
}

bool frame_is_live(struct thread *thread, const uint64_t *canary, uint64_t expected, uintptr_t sp) {
  return is_live(thread, canary, expected, sp, NULL, true);
}

/* Only a call into a runtime, which has a name, switches fibers. libc's calls do not. */
static bool may_have_switched(const struct thread *thread, uintptr_t sp) {
  return thread->status->name && !thread->call.in_handler && !on_own_stack(thread, sp);
}

static NOINLINE bool goes_on(struct thread *thread, uintptr_t sp, const struct registers *interrupted, uint64_t now) {
  const struct call *frame = thread->call.frame;
  if (!frame) return interrupted && poll_is_open(thread) && poll_goes_on(thread, now);
  if (frame == UNFRAMED) return thread->call.canary != PEEK(lapsed_canary);
  return is_live(thread, &frame->canary, thread->call.canary, sp, interrupted, may_have_switched(thread, sp));
}

static ALWAYS_INLINE bool settle(struct thread *thread, uintptr_t sp, const struct registers *interrupted,
                                 uint64_t now) {
  if (likely(!thread->call.open)) return thread->yield_end = 0, false;
  if (goes_on(thread, sp, interrupted, now)) return true;
  call_abandon(thread, now);
  return false;
}

bool call_settle(struct thread *thread, uintptr_t sp, uint64_t now) { return settle(thread, sp, NULL, now); }

bool call_settle_at(struct thread *thread, const struct registers *interrupted, uint64_t now) {
  return settle(thread, interrupted->sp, interrupted, now);
}

void call_before_event(struct thread *thread, uint64_t now) {
  thread_catch_up(thread);
  if (call_settle(thread, thread->busy, now)) {
    call_write_begin(thread);
    if (thread->call.in_handler) handler_work_note(thread, now);
  }
  calibrate_if_due(thread, now);
}

void call_open(struct thread *thread, const struct call *call, uint64_t ticks) {
  uint32_t stack = stack_within_budget(thread, call->site, ticks);
  if (unlikely(!stack && call->indirect)) stack = stack_whole(thread);
  uint32_t mutex = call->mutex ? define_object(thread, call->mutex, call->shared) : 0;
  uint32_t object = call->object ? define_object(thread, call->object, call->shared) : call->object_id;
  call_open_by_ids(thread, call, stack ? stack : stack_of_site(thread, call->site), object, mutex, ticks);
  thread->call.partial_stack = !stack;
}

static ALWAYS_INLINE bool opens(struct thread *thread, const struct call *call, uint64_t now) {
  if (settle(thread, (uintptr_t)call, NULL, now)) {
    if (thread->call.in_handler) handler_work_end(thread, now);
    return false;
  }
  frames_settle(thread, now, (uintptr_t)call);
  call_open(thread, call, now);
  /* Growing the file at the end would do it while holding the program's lock. */
  stream_make_room(&thread->events, CALL_EVENTS_SIZE);
  return true;
}

void call_begin(struct call *call) {
  struct thread *thread = followed_thread();
  call->thread = NULL;
  call->in_poll = false;
  call->canary = 0; /* An earlier call may have been abandoned in this very place. */
  if (!thread) return;
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  if ((unlikely(poll_is_open(thread)) && poll_takes(thread, call, now)) || opens(thread, call, now))
    call_take_open(thread, call, now);
  thread_leave(thread);
}

__attribute__((flatten)) bool call_close(struct thread *thread, uint64_t now, int code, pid_t child) {
  if (unlikely(thread->call.partial_stack) && now - thread->status->ticks > microseconds(LONG_WAIT_MICROS))
    thread->status->stack = stack_whole(thread);
  thread->voluntary_switches = -1;
  return call_write_end(thread, now, code, child);
}

bool call_close_as_before(struct thread *thread, uint64_t now, bool sends, struct message message) {
  struct stream *out = &thread->events;
  if (unlikely(thread->call.partial_stack || !can_repeat(thread, CALL_EVENTS_SIZE))) return false;
  uint32_t slot = slot_of(thread->status), group = thread->status->object;
  struct message *last = &thread->recent_messages[slot];
  bool same = out->repeatable & message_bit(slot) && last->bytes == message.bytes && last->peer == message.peer &&
              last->tag == message.tag;
  write_again(thread, now, same ? slot + AGAIN_SLOTS : slot);
  if (!same) {
    if (sends) emit_send(out, now, group, message.peer, message.tag, message.bytes, 0);
    else emit_receive(out, now, group, message.peer, message.tag, message.bytes, 0);
    *last = message;
    out->repeatable |= message_bit(slot);
  }
  thread->voluntary_switches = -1;
  ORDER();
  thread->call.open = false;
  calibrate_if_due(thread, now);
  return true;
}

void call_end_reaping(struct call *call, int code, pid_t child) {
  struct thread *thread = call_enter_to_close(call);
  if (!thread) return;
  if (unlikely(call->in_poll)) poll_slept(thread, call, code, ticks_now());
  else call_close(thread, ticks_now(), code, child);
  thread_leave(thread);
}

void call_expired(struct call *call, uint64_t nanos_ago) {
  struct thread *thread = call_enter_to_close(call);
  if (!thread) return;
  uint64_t now = ticks_now();
  call_write_begin(thread);
  emit_expired(&thread->events, now - smaller(now, microseconds(nanos_ago / 1000)));
  thread_leave(thread);
}

void call_discard(struct call *call) {
  struct thread *thread = call_enter_to_close(call);
  if (!thread) return;
  if (unlikely(call->in_poll)) return poll_failed(thread, call, ticks_now()), thread_leave(thread);
  if (unlikely(thread->call.written)) call_write_end(thread, ticks_now(), 0, 0);
  else if (unlikely(thread->call.sample_due)) sampler_record(thread, ticks_now(), stack_whole(thread));
  thread->status->kind = 0;
  thread->call.open = false;
  thread_leave(thread);
}

void release_end(struct thread *thread, uint32_t stack) {
  thread->releasing = false;
  if (likely(!thread->sample_after_release)) return;
  thread->sample_after_release = false;
  sampler_record(thread, ticks_now(), stack ? stack : stack_whole(thread));
}

void release_discard(struct thread *thread) {
  if (!thread || thread != followed_thread()) return;
  THREAD_ENTER(thread);
  release_end(thread, 0);
  thread_leave(thread);
}

void record_release(struct thread *thread, const struct release *release) {
  if (!thread || thread != traced_thread()) return release_discard(thread);
  THREAD_ENTER(thread);
  call_before_event(thread, release->ticks);
  uint32_t stack = stack_or_site(thread, release->site, release->ticks);
  emit_release(&thread->events, release->ticks, define_object(thread, release->object, release->shared), stack,
               release->wakes);
  release_end(thread, stack);
  thread_leave(thread);
}
