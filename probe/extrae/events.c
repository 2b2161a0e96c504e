/* Extrae's calls that record. Each reads the clock once, and then goes on to the library that the program has. */
#include "core/stack.h"
#include "core/unwind.h"
#include "counters/counters.h"
#include "functions.h"
#include "open.h"

static void read_counters(struct thread *thread, uint64_t now, enum counter_edge edges) {
  if (counters_wanted(edges) && !extrae_is_silent(thread)) counters_read(thread, now);
}

static void record_events(enum counter_edge edges, uint32_t count, const uint32_t *types, const uint64_t *values) {
  struct thread *thread = extrae_thread();
  if (!thread || !count || !types || !values) return;
  uint64_t now = extrae_begin(thread);
  read_counters(thread, now, edges);
  for (uint32_t i = 0; i < count; i++) open_value(thread, now, types[i], values[i]);
  thread_leave(thread);
}

C_FUNCTION(void, event, (uint32_t type, uint64_t value)) {
  record_events(EDGE_ANNOTATION, 1, &type, &value);
  FORWARD(event, type, value);
}

C_FUNCTION(void, nevent, (uint32_t count, const uint32_t *types, const uint64_t *values)) {
  record_events(EDGE_ANNOTATION, count, types, values);
  FORWARD(nevent, count, types, values);
}

C_FUNCTION(void, eventandcounters, (uint32_t type, uint64_t value)) {
  record_events(EDGE_REQUEST, 1, &type, &value);
  FORWARD(eventandcounters, type, value);
}

C_FUNCTION(void, neventandcounters, (uint32_t count, const uint32_t *types, const uint64_t *values)) {
  record_events(EDGE_REQUEST, count, types, values);
  FORWARD(neventandcounters, count, types, values);
}

/* Sets of counters do not rotate here, so a switch is only the reading that closes the old one. */
#define READING(name)                                                                                                  \
  C_FUNCTION(void, name, (void)) {                                                                                     \
    struct thread *thread = extrae_thread();                                                                           \
    if (thread) read_counters(thread, extrae_begin(thread), EDGE_REQUEST), thread_leave(thread);                       \
    FORWARD(name);                                                                                                     \
  }
READING(counters)
READING(next_hwc_set)
READING(previous_hwc_set)

C_FUNCTION(void, function_from_address, (uint32_t type, const void *address)) {
  uint64_t value = (uintptr_t)address;
  if (type == USER_FUNCTION_TYPE || type == OUTLINED_FUNCTION_TYPE)
    record_events(type == USER_FUNCTION_TYPE ? EDGE_FUNCTION : EDGE_OPENMP, 1, &type, &value);
  FORWARD(function_from_address, type, address);
}

/* The return address that is `level` frames above `site`, or the outermost. */
static uint64_t return_address(struct thread *thread, const void *site, uint32_t level) {
  if (!level) return (uintptr_t)site;
  THREAD_ENTER(thread);
  struct addresses pcs = unwind(thread, registers_here(), NULL);
  uint64_t address = pcs.count ? pcs.values[smaller(level, pcs.count - 1)] + 1 : (uintptr_t)site;
  thread_leave(thread);
  return address;
}

uint64_t extrae_c_user_function(uint32_t enter), extrae_c_user_function_at_level(uint32_t enter, uint32_t level);

/* A real Extrae is reached by tail calls, so that it sees the program's return address too. */
uint64_t extrae_user_function_from(const void *site, uint32_t enter, uint32_t level) {
  struct thread *thread = extrae_thread();
  uint64_t address = thread && enter ? return_address(thread, site, level) : 0;
  if (thread) {
    uint64_t now = extrae_begin(thread);
    read_counters(thread, now, EDGE_FUNCTION);
    open_value(thread, now, USER_FUNCTION_TYPE, enter ? address - 1 : 0);
    thread_leave(thread);
  }
  __auto_type plain = NEXT(user_function);
  __auto_type at_level = level ? NEXT(user_function_at_level) : NULL;
  if (!plain || !extrae_library_is_on()) return thread && !extrae_is_silent(thread) ? address : 0;
  return at_level ? at_level(enter, level) : plain(enter);
}

C_FUNCTION(uint64_t, user_function, (uint32_t enter)) { return extrae_user_function_from(SITE, enter, 0); }

C_FUNCTION(uint64_t, user_function_at_level, (uint32_t enter, uint32_t level)) {
  return extrae_user_function_from(SITE, enter, level);
}

/* Extrae counts two frames of its own. */
C_FUNCTION(uint64_t, get_caller, (int depth)) {
  struct thread *thread = marking_thread();
  return return_address(thread, SITE, thread && depth > 2 ? depth - 2 : 0);
}

static void write_communication(struct thread *thread, uint64_t now, const struct user_communication *given) {
  (given->is_receive ? emit_user_receive : emit_user_send)(&thread->events, now, given->partner, given->tag,
                                                           given->size, given->id);
}

static NOINLINE void record_combined(const struct combined_events *given, const void *site) {
  struct thread *thread = extrae_thread();
  if (!thread || !given) return;
  if (given->communication_count) extrae_note_task();
  uint64_t now = extrae_begin(thread);
  uint32_t count = given->types && given->values ? given->count : 0;
  bool function = given->user_function != NO_USER_FUNCTION;
  if (count) read_counters(thread, now, given->counters ? EDGE_REQUEST : EDGE_ANNOTATION);
  if (function && !given->counters) read_counters(thread, now, EDGE_FUNCTION);
  for (uint32_t i = 0; i < count; i++) open_value(thread, now, given->types[i], given->values[i]);
  if (function)
    open_value(thread, now, USER_FUNCTION_TYPE, given->user_function == ENTER_USER_FUNCTION ? (uintptr_t)site - 1 : 0);
  if (!extrae_is_silent(thread)) {
    if (given->callers) emit_callers(&thread->events, now, stack_whole(thread));
    for (uint32_t i = 0; given->communications && i < given->communication_count; i++)
      write_communication(thread, now, &given->communications[i]);
  }
  thread_leave(thread);
}

C_FUNCTION(void, emit_CombinedEvents, (struct combined_events * given)) {
  record_combined(given, SITE);
  __auto_type next = NEXT(emit_CombinedEvents);
  if (!next) return;
  bool needs_caller = given && (given->callers || given->user_function == ENTER_USER_FUNCTION);
  if (needs_caller && extrae_library_is_on()) return next(given);
  FORWARDED(next(given));
}

C_FUNCTION(void, init_CombinedEvents, (struct combined_events * events)) {
  if (events) *events = (struct combined_events){.user_function = NO_USER_FUNCTION};
}

C_FUNCTION(void, init_UserCommunication, (struct user_communication * communication)) {
  if (communication) *communication = (struct user_communication){0};
}

C_FUNCTION(void, resume_virtual_thread, (uint32_t id)) {
  struct thread *thread = extrae_thread();
  if (thread) virtual_thread_resume(thread, extrae_begin(thread), id), thread_leave(thread);
  FORWARD(resume_virtual_thread, id);
}

C_FUNCTION(void, suspend_virtual_thread, (void)) {
  struct thread *thread = extrae_thread();
  if (thread) virtual_thread_suspend(thread, extrae_begin(thread)), thread_leave(thread);
  FORWARD(suspend_virtual_thread);
}
