/* Threads that exist only for the recording. They are left out of the trace, and their CPU time is not missed there. */
#pragma once
#include "core/real.h"
#include <pthread.h>

/* The threads that start in this library are such threads. It is NULL until the probe has put one to work. */
extern HIDDEN const struct link_map *own_library;

/* A library's code lies before its dynamic section. */
static inline bool starts_own_thread(void *(*routine)(void *)) {
  const struct link_map *library = PEEK(own_library);
  return unlikely(library) && (uintptr_t)routine >= library->l_addr && (uintptr_t)routine < (uintptr_t)library->l_ld;
}

/* Like pthread_create. Returns false if it has not tried, because there are too many of them. */
bool own_thread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument,
                       int *result);

enum { MOST_OWN_THREADS = 16 };

/* The tid of one that runs, or 0. */
pid_t own_thread_tid(size_t index);

bool is_own_thread(pid_t tid);

/* The CPU time of those that have ended. */
uint64_t own_threads_ended_nanos(void);
