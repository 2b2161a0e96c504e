/* Python builds its locks, conditions and queues on semaphores. This finds the object that one stands for. */
#pragma once
#include "core/call.h"
#include "interpreter.h"

/* Changes the kind and object of a wait on a semaphore to Python's own. If it returns true, python_wait_ends must
 * follow the wait. */
bool python_wait_begins(struct call *call);
void python_wait_ends(const void *semaphore);

/* The object that the semaphore's waiter has named, or else the semaphore. */
const volatile void *python_awaited_object(const void *semaphore);
