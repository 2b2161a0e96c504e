/* Definitions that give something a name of the program's choice. */
#pragma once
#include "core/call.h"
#include "core/define.h"
#include "core/emit_gen.h"

/* Another library's constructor may use markers before the probe's has run. Paused threads count, as levels
 * and labels must be right afterwards. */
static inline struct thread *marking_thread(void) {
  if (unlikely(!image_recording())) image_start();
  return followed_thread();
}

/* Cuts the text as a name would be, with the same warning. */
static inline struct text label_text(struct thread *thread, struct text text) {
  if (likely(text.size <= MAX_NAME)) return text;
  define_name(thread, text);
  return (struct text){text.bytes, MAX_NAME};
}

/* Writes a definition from outside the probe. Its arguments may use `thread`. */
#define DEFINE_LABEL(event, ...)                                                                                       \
  do {                                                                                                                 \
    struct thread *thread = marking_thread();                                                                          \
    if (!thread) break;                                                                                                \
    THREAD_ENTER(thread);                                                                                              \
    emit_##event(&thread->definitions, ticks_now(), __VA_ARGS__);                                                      \
    thread_leave(thread);                                                                                              \
  } while (0)
