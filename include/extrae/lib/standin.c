/* Extrae with tracing off. Under holdup, the probe's functions come before these. */
#include "extrae_types.h"
#include "extrae_version.h"

static extrae_value_t nothing(void) { return 0; }
static void store_not_initialized(int *state) { *state = EXTRAE_NOT_INITIALIZED; }

static void store_version(unsigned *major, unsigned *minor, unsigned *revision) {
  *major = EXTRAE_VERSION_MAJOR(EXTRAE_VERSION);
  *minor = EXTRAE_VERSION_MINOR(EXTRAE_VERSION);
  *revision = EXTRAE_VERSION_REVISION(EXTRAE_VERSION);
}

static void clear_communication(extrae_user_communication_t *communication) {
  *communication = (extrae_user_communication_t){0};
}

static void clear_events(extrae_combined_events_t *events) {
  *events = (extrae_combined_events_t){.UserFunction = EXTRAE_USER_FUNCTION_NONE};
}

#define ALIAS(name, function) extern __typeof__(function) name __attribute__((alias(#function)))
#define C(name, function)                                                                                              \
  ALIAS(Extrae_##name, function);                                                                                      \
  ALIAS(OMPItrace_##name, function);                                                                                   \
  ALIAS(MPItrace_##name, function);                                                                                    \
  ALIAS(OMPtrace_##name, function);                                                                                    \
  ALIAS(SEQtrace_##name, function);
#define SPELLINGS(lower, upper, function)                                                                              \
  ALIAS(lower, function);                                                                                              \
  ALIAS(lower##_, function);                                                                                           \
  ALIAS(lower##__, function);                                                                                          \
  ALIAS(upper, function)
#define FORTRAN(name, NAME, function)                                                                                  \
  SPELLINGS(extrae_##name, EXTRAE_##NAME, function);                                                                   \
  SPELLINGS(ompitrace_##name, OMPITRACE_##NAME, function);                                                             \
  SPELLINGS(mpitrace_##name, MPITRACE_##NAME, function);                                                               \
  SPELLINGS(omptrace_##name, OMPTRACE_##NAME, function);                                                               \
  SPELLINGS(seqtrace_##name, SEQTRACE_##NAME, function);
#define BOTH(name, NAME, function) C(name, function) FORTRAN(name, NAME, function)

C(is_initialized, nothing)
FORTRAN(is_initialized, IS_INITIALIZED, store_not_initialized)
BOTH(get_version, GET_VERSION, store_version)
C(init_UserCommunication, clear_communication)
C(init_CombinedEvents, clear_events)

BOTH(init, INIT, nothing)
BOTH(fini, FINI, nothing)
BOTH(flush, FLUSH, nothing)
BOTH(shutdown, SHUTDOWN, nothing)
BOTH(restart, RESTART, nothing)
BOTH(counters, COUNTERS, nothing)
BOTH(next_hwc_set, NEXT_HWC_SET, nothing)
BOTH(previous_hwc_set, PREVIOUS_HWC_SET, nothing)
BOTH(network_counters, NETWORK_COUNTERS, nothing)
BOTH(notify_new_pthread, NOTIFY_NEW_PTHREAD, nothing)
BOTH(event, EVENT, nothing)
BOTH(eventandcounters, EVENTANDCOUNTERS, nothing)
BOTH(nevent, NEVENT, nothing)
BOTH(neventandcounters, NEVENTANDCOUNTERS, nothing)
BOTH(define_event_type, DEFINE_EVENT_TYPE, nothing)
BOTH(user_function, USER_FUNCTION, nothing)
BOTH(user_function_at_level, USER_FUNCTION_AT_LEVEL, nothing)
BOTH(function_from_address, FUNCTION_FROM_ADDRESS, nothing)
BOTH(tracing_mode, TRACING_MODE, nothing)
BOTH(set_options, SET_OPTIONS, nothing)
BOTH(set_tracing_tasks, SET_TRACING_TASKS, nothing)
BOTH(change_num_threads, CHANGE_NUM_THREADS, nothing)
BOTH(set_num_tentative_threads, SET_NUM_TENTATIVE_THREADS, nothing)

C(emit_CombinedEvents, nothing)
C(resume_virtual_thread, nothing)
C(suspend_virtual_thread, nothing)
C(register_stacked_type, nothing)
C(register_codelocation_type, nothing)
C(register_function_address, nothing)
C(network_routes, nothing)
C(get_caller, nothing)
C(set_thread_name, nothing)
C(set_threadid_function, nothing)
C(set_numthreads_function, nothing)
C(set_taskid_function, nothing)
C(set_numtasks_function, nothing)
C(set_barrier_tasks_function, nothing)
