#pragma once
#include "core/thread.h"

/* Returns the id of a name that CUPTI has given, or 0 if there is none. */
uint32_t define_cupti_name(struct thread *thread, const char *name);

/* The same for a kernel's, where some versions of CUPTI leave garbage if they have none. */
uint32_t define_kernel_name(struct thread *thread, const char *name);
