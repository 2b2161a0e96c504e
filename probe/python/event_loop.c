#include "event_loop.h"
#include "core/call.h"
#include "core/emit_gen.h"
#include "state.h"

enum { SHORTEST_GAP_MICROS = 20000 };

void event_loop_polls(void) {
  struct thread *thread = traced_thread();
  const struct python_thread *own = thread ? thread->area_states[AREA_PYTHON] : NULL;
  if (!own || own->poll.thread != thread->id) return;
  if (likely(ticks_now() - own->poll.end < microseconds(SHORTEST_GAP_MICROS))) return;
  uint64_t now = event_begin(thread);
  emit_loop_gap(&thread->events, now, (now - own->poll.end) * 1000 / microseconds(1000));
  thread_leave(thread);
}

void event_loop_has_polled(void) {
  struct thread *thread = followed_thread();
  struct python_thread *own = thread ? thread->area_states[AREA_PYTHON] : NULL;
  if (!own) return;
  own->poll.thread = thread->id;
  own->poll.end = ticks_now();
}
