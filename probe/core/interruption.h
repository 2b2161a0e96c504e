/* Tells a system call that sampling interrupted from one that the program's own signal did. */
#pragma once
#include "arch.h"

void interruptions_start(const char *kernel_release);

/* Whether the sampling signal alone ended a system call that a wrapper, whose frame is given, made. */
bool interrupted_by_sampling(const ucontext_t *context, const void *frame);
