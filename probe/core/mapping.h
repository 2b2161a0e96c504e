/* Finds where shared memory lies in its file, which is how processes agree on an object. */
#pragma once
#include "thread.h"

struct file_place {
  uint64_t device, inode, offset;
};

/* All zero for private memory. */
struct file_place shared_place(struct thread *thread, uintptr_t address);
