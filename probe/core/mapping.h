/* Finds where shared memory lies in its file, which is how processes agree on an object. */
#pragma once
#include "thread.h"

struct file_place {
  uint64_t device, inode, offset;
};

/* All zero for private memory. */
struct file_place shared_place(struct thread *thread, uintptr_t address);

/* Changes when shared memory that held an object is unmapped, as other memory may take its address. */
extern HIDDEN uint64_t shared_generation;
