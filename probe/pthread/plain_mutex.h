/* Takes and gives back a free mutex of the default kind as glibc would, without calling it. The two
 * indirect calls were most of what the probe added to an uncontended lock. Anything that involves a
 * second thread, and so the futex, is still left to glibc. */
#pragma once
#include "core/thread.h"
#include <pthread.h>

/* The kind that may be handled here: none, until glibc has been seen to store the very same bytes, and
 * no other library wraps its functions. */
extern HIDDEN int plain_kind;

static inline bool is_plain(const pthread_mutex_t *mutex) { return PEEK(mutex->__data.__kind) == plain_kind; }

static inline bool plain_lock(pthread_mutex_t *mutex, pid_t tid) {
  if (unlikely(!__sync_bool_compare_and_swap(&mutex->__data.__lock, 0, 1))) return false;
  mutex->__data.__owner = tid;
  mutex->__data.__nusers++;
  return true;
}

/* Leaves the mutex locked, and fails, if a thread may be asleep on it. */
static inline bool plain_unlock(pthread_mutex_t *mutex) {
  pid_t owner = mutex->__data.__owner;
  mutex->__data.__owner = 0;
  mutex->__data.__nusers--;
  if (likely(__sync_bool_compare_and_swap(&mutex->__data.__lock, 1, 0))) return true;
  mutex->__data.__owner = owner;
  mutex->__data.__nusers++;
  return false;
}
