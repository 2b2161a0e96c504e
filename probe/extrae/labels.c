/* Extrae's calls that describe types, values, addresses and threads. */
#include "functions.h"
#include "types.h"

/* Returns the thread, entered, or NULL. Labels count even from a task that records nothing else. */
static ALWAYS_INLINE struct thread *enter_to_define(void) {
  struct thread *thread = extrae_thread();
  if (thread) THREAD_ENTER(thread);
  return thread;
}

static void label_type(struct thread *thread, uint32_t type, const char *label) {
  emit_type_label(&thread->definitions, ticks_now(), type, label_text(thread, text_of(label)));
}

static void label_value(struct thread *thread, uint32_t number, uint64_t value, const char *label) {
  struct event_type *type = type_numbered(thread, number);
  if (type) type_note_label(type, value);
  emit_value_label(&thread->definitions, ticks_now(), number, value, label_text(thread, text_of(label)));
}

C_FUNCTION(void, define_event_type,
           (const uint32_t *type, const char *label, const uint32_t *count, const uint64_t *values,
            const char *const *labels)) {
  struct thread *thread = type ? enter_to_define() : NULL;
  if (thread) {
    label_type(thread, *type, label);
    for (uint32_t i = 0; count && values && labels && i < *count; i++) label_value(thread, *type, values[i], labels[i]);
    thread_leave(thread);
  }
  FORWARD(define_event_type, type, label, count, values, labels);
}

C_FUNCTION(void, register_stacked_type, (uint32_t number)) {
  struct thread *thread = enter_to_define();
  if (thread) {
    struct event_type *type = type_numbered(thread, number);
    if (type) POKE(type->nests, true), POKE(type->follows, true);
    emit_stacked_type(&thread->definitions, ticks_now(), number);
    thread_leave(thread);
  }
  FORWARD(register_stacked_type, number);
}

C_FUNCTION(void, register_codelocation_type,
           (uint32_t function_type, uint32_t line_type, const char *function_label, const char *line_label)) {
  struct thread *thread = enter_to_define();
  if (thread) {
    struct event_type *type = type_numbered(thread, line_type);
    if (type) POKE(type->is_code, true);
    emit_code_type(&thread->definitions, ticks_now(), function_type, line_type);
    label_type(thread, function_type, function_label);
    label_type(thread, line_type, line_label);
    thread_leave(thread);
  }
  FORWARD(register_codelocation_type, function_type, line_type, function_label, line_label);
}

C_FUNCTION(void, register_function_address, (const void *address, const char *name, const char *file, uint32_t line)) {
  struct thread *thread = enter_to_define();
  if (thread) {
    type_note_address_label((uintptr_t)address);
    emit_address_label(&thread->definitions, ticks_now(), (uintptr_t)address, label_text(thread, text_of(name)),
                       label_text(thread, text_of(file)), line);
    thread_leave(thread);
  }
  FORWARD(register_function_address, address, name, file, line);
}

C_FUNCTION(void, set_thread_name, (uint32_t number, const char *name)) {
  struct thread *thread = extrae_thread();
  if (thread) {
    uint64_t now = extrae_begin(thread);
    emit_number_label(&thread->definitions, now, number, label_text(thread, text_of(name)));
    thread_leave(thread);
  }
  FORWARD(set_thread_name, number, name);
}
