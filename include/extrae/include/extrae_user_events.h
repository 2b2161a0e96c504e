/* Extrae's API, for programs that holdup traces. */
#ifndef HOLDUP_EXTRAE_USER_EVENTS_H
#define HOLDUP_EXTRAE_USER_EVENTS_H

#include "extrae_internals.h"
#include "extrae_types.h"

#define EXTRAE_DISABLE_ALL_OPTIONS 0
#define EXTRAE_CALLER_OPTION 1
#define EXTRAE_HWC_OPTION 2
#define EXTRAE_MPI_HWC_OPTION 4
#define EXTRAE_MPI_OPTION 8
#define EXTRAE_OMP_OPTION 16
#define EXTRAE_OMP_HWC_OPTION 32
#define EXTRAE_UF_HWC_OPTION 64
#define EXTRAE_PTHREAD_OPTION 128
#define EXTRAE_PTHREAD_HWC_OPTION 256
#define EXTRAE_SAMPLING_OPTION 512
#define EXTRAE_ENABLE_ALL_OPTIONS 1023

#define MPITRACE_DISABLE_ALL_OPTIONS EXTRAE_DISABLE_ALL_OPTIONS
#define MPITRACE_CALLER_OPTION EXTRAE_CALLER_OPTION
#define MPITRACE_HWC_OPTION EXTRAE_HWC_OPTION
#define MPITRACE_MPI_HWC_OPTION EXTRAE_MPI_HWC_OPTION
#define MPITRACE_MPI_OPTION EXTRAE_MPI_OPTION
#define MPITRACE_OMP_OPTION EXTRAE_OMP_OPTION
#define MPITRACE_OMP_HWC_OPTION EXTRAE_OMP_HWC_OPTION
#define MPITRACE_UF_HWC_OPTION EXTRAE_UF_HWC_OPTION
#define MPITRACE_PTHREAD_OPTION EXTRAE_PTHREAD_OPTION
#define MPITRACE_PTHREAD_HWC_OPTION EXTRAE_PTHREAD_HWC_OPTION
#define MPITRACE_SAMPLING_OPTION EXTRAE_SAMPLING_OPTION
#define MPITRACE_ENABLE_ALL_OPTIONS EXTRAE_ENABLE_ALL_OPTIONS

#ifdef __cplusplus
extern "C" {
#endif

/* Declares Extrae_NAME, and the same function under each of its older prefixes. */
#define HOLDUP_EXTRAE(result, name, parameters)                                                                        \
  result Extrae_##name parameters, OMPItrace_##name parameters, MPItrace_##name parameters,                            \
      OMPtrace_##name parameters, SEQtrace_##name parameters

HOLDUP_EXTRAE(void, init, (void));
HOLDUP_EXTRAE(extrae_init_type_t, is_initialized, (void));
HOLDUP_EXTRAE(void, fini, (void));
HOLDUP_EXTRAE(void, flush, (void));
HOLDUP_EXTRAE(void, get_version, (unsigned *major, unsigned *minor, unsigned *revision));
HOLDUP_EXTRAE(void, event, (extrae_type_t type, extrae_value_t value));
HOLDUP_EXTRAE(void, nevent, (unsigned count, extrae_type_t *types, extrae_value_t *values));
HOLDUP_EXTRAE(void, eventandcounters, (extrae_type_t type, extrae_value_t value));
HOLDUP_EXTRAE(void, neventandcounters, (unsigned count, extrae_type_t *types, extrae_value_t *values));
HOLDUP_EXTRAE(void, counters, (void));
HOLDUP_EXTRAE(void, next_hwc_set, (void));
HOLDUP_EXTRAE(void, previous_hwc_set, (void));
HOLDUP_EXTRAE(void, define_event_type,
              (extrae_type_t * type, const char *label, unsigned *count, extrae_value_t *values, char **labels));
HOLDUP_EXTRAE(extrae_value_t, user_function, (unsigned enter));
HOLDUP_EXTRAE(extrae_value_t, user_function_at_level, (unsigned enter, unsigned level));
HOLDUP_EXTRAE(void, function_from_address, (extrae_type_t type, void *address));
HOLDUP_EXTRAE(void, shutdown, (void));
HOLDUP_EXTRAE(void, restart, (void));
HOLDUP_EXTRAE(void, set_options, (int options));
HOLDUP_EXTRAE(void, tracing_mode, (extrae_value_t burst_threshold));
HOLDUP_EXTRAE(void, set_tracing_tasks, (unsigned from, unsigned to));
HOLDUP_EXTRAE(void, network_counters, (void));
HOLDUP_EXTRAE(void, network_routes, (int rank));
HOLDUP_EXTRAE(void, init_UserCommunication, (extrae_user_communication_t * communication));
HOLDUP_EXTRAE(void, init_CombinedEvents, (extrae_combined_events_t * events));
HOLDUP_EXTRAE(void, emit_CombinedEvents, (extrae_combined_events_t * events));
HOLDUP_EXTRAE(void, resume_virtual_thread, (unsigned id));
HOLDUP_EXTRAE(void, suspend_virtual_thread, (void));
HOLDUP_EXTRAE(void, register_stacked_type, (extrae_type_t type));
HOLDUP_EXTRAE(void, register_codelocation_type,
              (extrae_type_t function, extrae_type_t line, const char *function_label, const char *line_label));
HOLDUP_EXTRAE(void, register_function_address, (void *address, const char *function, const char *file, unsigned line));

#undef HOLDUP_EXTRAE

#ifdef __cplusplus
}
#endif

#endif
