/* Times the tasks that core/tasks.h picks. libomp names a task's construct only as it is created. */
#pragma once
#include "core/thread.h"

void task_created(struct thread *thread, const void *task, const void *construct);

/* The thread goes from one task to another. Either may be NULL. */
void task_switched(struct thread *thread, const void *from, const void *to, bool suspended);
