/* What the files of this folder share. Fortran's entry points lead to C's. */
#pragma once
#include "api.h"
#include "markers/label.h"
#include "markers/library.h"

/* The calling thread, unless its calls are only to be forwarded. */
struct thread *extrae_thread(void);

/* Whether the program has switched these calls off: by `fini`, or by leaving its task out. */
bool extrae_is_off(void);

/* Whether only the ends of what began earlier are recorded: in a pause, or while the calls are off. */
bool extrae_is_silent(const struct thread *thread);

/* Enters the probe for events, and returns their time. thread_leave must follow. */
uint64_t extrae_begin(struct thread *thread);

/* Records the process's task, if the program's runtime tells it. Call it from outside the probe. */
void extrae_note_task(void);

/* Whether a real Extrae is loaded and switched on. */
bool extrae_library_is_on(void);

/* `site` is the return address of the program's call. */
uint64_t extrae_user_function_from(const void *site, uint32_t enter, uint32_t level);

uint32_t extrae_c_is_initialized(void);
void extrae_c_init(void), extrae_c_fini(void), extrae_c_flush(void), extrae_c_shutdown(void), extrae_c_restart(void);
void extrae_c_counters(void), extrae_c_next_hwc_set(void), extrae_c_previous_hwc_set(void);
void extrae_c_network_counters(void), extrae_c_notify_new_pthread(void);
void extrae_c_get_version(uint32_t *major, uint32_t *minor, uint32_t *revision);
void extrae_c_event(uint32_t type, uint64_t value), extrae_c_eventandcounters(uint32_t type, uint64_t value);
void extrae_c_nevent(uint32_t count, const uint32_t *types, const uint64_t *values);
void extrae_c_neventandcounters(uint32_t count, const uint32_t *types, const uint64_t *values);
void extrae_c_function_from_address(uint32_t type, const void *address);
void extrae_c_define_event_type(const uint32_t *type, const char *label, const uint32_t *count, const uint64_t *values,
                                const char *const *labels);
void extrae_c_tracing_mode(uint64_t burst_threshold), extrae_c_set_tracing_tasks(uint32_t from, uint32_t to);
void extrae_c_set_options(int mask), extrae_c_set_num_tentative_threads(int count);
void extrae_c_change_num_threads(uint32_t count);
