/* Extrae's Fortran subroutines, which take every argument by reference. */
#include "core/module.h"
#include "functions.h"

#define PLAIN(name, NAME)                                                                                              \
  FORTRAN_FUNCTION(name, NAME, (void)) { extrae_c_##name(); }
PLAIN(init, INIT)
PLAIN(fini, FINI)
PLAIN(flush, FLUSH)
PLAIN(shutdown, SHUTDOWN)
PLAIN(restart, RESTART)
PLAIN(counters, COUNTERS)
PLAIN(next_hwc_set, NEXT_HWC_SET)
PLAIN(previous_hwc_set, PREVIOUS_HWC_SET)
PLAIN(network_counters, NETWORK_COUNTERS)
PLAIN(notify_new_pthread, NOTIFY_NEW_PTHREAD)

FORTRAN_FUNCTION(is_initialized, IS_INITIALIZED, (uint32_t * state)) { *state = extrae_c_is_initialized(); }

FORTRAN_FUNCTION(get_version, GET_VERSION, (uint32_t * major, uint32_t *minor, uint32_t *revision)) {
  extrae_c_get_version(major, minor, revision);
}

FORTRAN_FUNCTION(event, EVENT, (const uint32_t *type, const uint64_t *value)) { extrae_c_event(*type, *value); }

FORTRAN_FUNCTION(eventandcounters, EVENTANDCOUNTERS, (const uint32_t *type, const uint64_t *value)) {
  extrae_c_eventandcounters(*type, *value);
}

FORTRAN_FUNCTION(nevent, NEVENT, (const uint32_t *count, const uint32_t *types, const uint64_t *values)) {
  extrae_c_nevent(*count, types, values);
}

FORTRAN_FUNCTION(neventandcounters, NEVENTANDCOUNTERS,
                 (const uint32_t *count, const uint32_t *types, const uint64_t *values)) {
  extrae_c_neventandcounters(*count, types, values);
}

FORTRAN_FUNCTION(define_event_type, DEFINE_EVENT_TYPE,
                 (const uint32_t *type, const char *label, const uint32_t *count, const uint64_t *values,
                  const char *const *labels)) {
  extrae_c_define_event_type(type, label, count, values, labels);
}

FORTRAN_FUNCTION(user_function, USER_FUNCTION, (const uint32_t *enter)) { extrae_user_function_from(SITE, *enter, 0); }

FORTRAN_FUNCTION(user_function_at_level, USER_FUNCTION_AT_LEVEL, (const uint32_t *enter, const uint32_t *level)) {
  extrae_user_function_from(SITE, *enter, *level);
}

/* The argument is a procedure, or a reference to a pointer. No code begins with bytes that read as one. */
static const void *procedure_of(const void *argument) {
  struct thread *thread = marking_thread();
  if (!thread || !argument || (uintptr_t)argument % sizeof(void *)) return argument;
  const void *pointer = *(const void *const *)argument;
  struct module module;
  THREAD_ENTER(thread);
  bool is_pointer = !pointer || module_find(thread, (uintptr_t)pointer, &module) == MODULE_FOUND;
  thread_leave(thread);
  return is_pointer ? pointer : argument;
}

FORTRAN_FUNCTION(function_from_address, FUNCTION_FROM_ADDRESS, (const uint32_t *type, const void *address)) {
  extrae_c_function_from_address(*type, procedure_of(address));
}

FORTRAN_FUNCTION(tracing_mode, TRACING_MODE, (const uint64_t *threshold)) { extrae_c_tracing_mode(*threshold); }
FORTRAN_FUNCTION(set_options, SET_OPTIONS, (const int *mask)) { extrae_c_set_options(*mask); }

FORTRAN_FUNCTION(set_tracing_tasks, SET_TRACING_TASKS, (const uint32_t *from, const uint32_t *to)) {
  extrae_c_set_tracing_tasks(*from, *to);
}

FORTRAN_FUNCTION(change_num_threads, CHANGE_NUM_THREADS, (const uint32_t *count)) {
  extrae_c_change_num_threads(*count);
}

FORTRAN_FUNCTION(set_num_tentative_threads, SET_NUM_TENTATIVE_THREADS, (const int *count)) {
  extrae_c_set_num_tentative_threads(*count);
}
