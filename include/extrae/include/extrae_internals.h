/* The part of Extrae's API with which a runtime numbers its threads and tasks, from 0. */
#ifndef HOLDUP_EXTRAE_INTERNALS_H
#define HOLDUP_EXTRAE_INTERNALS_H

#ifdef __cplusplus
extern "C" {
#endif

void Extrae_set_threadid_function(unsigned (*function)(void));
void Extrae_set_numthreads_function(unsigned (*function)(void));
void Extrae_set_taskid_function(unsigned (*function)(void));
void Extrae_set_numtasks_function(unsigned (*function)(void));
void Extrae_set_barrier_tasks_function(void (*function)(void));
void Extrae_set_thread_name(unsigned thread, const char *name);

#ifdef __cplusplus
}
#endif

#endif
