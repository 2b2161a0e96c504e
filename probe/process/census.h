#pragma once
#include "core/base.h"

bool had_several_threads(void);

/* How many threads the process has that the probe never saw. `followed` is how many it follows now. */
uint32_t count_missed_threads(uint64_t followed);
