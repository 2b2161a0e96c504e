#pragma once
#include "core/base.h"

/* Follows a fork that ran no fork handlers. Call it in both processes, with the fork's result. */
long after_raw_fork(long pid, uint64_t ticks, const void *site);
