/* Locks, critical sections, atomics and ordered regions. `lock` is the runtime's wait id. */
#pragma once
#include "core/thread.h"
#include "interface.h"

/* Not for a test, which never waits. */
void lock_request(struct thread *thread, enum ompt_mutex kind, const void *lock, const void *construct);

void lock_acquired(struct thread *thread, enum ompt_mutex kind, const void *lock);

/* The thread held this nest lock already. */
void lock_reacquired(struct thread *thread, const void *lock);

void lock_released(struct thread *thread, enum ompt_mutex kind, const void *lock, const void *construct);
