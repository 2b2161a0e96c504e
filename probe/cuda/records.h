/* Turns CUPTI's records into events. Only one thread at a time may call these: the one that starts CUDA, and then the
 * collector. */
#pragma once
#include "core/base.h"

void records_start(void);

/* Finds how CUPTI's clock relates to the trace's. Returns 0 or CUPTI's error. */
int records_set_clock(void);

/* Writes those of the buffers that have come back. At the exit, work that is unfinished is no loss. */
void records_collect(bool exiting);

/* Changes the session's state, and says so in the trace. */
void records_set_state(uint32_t state);

/* The same for GPU_UNRECORDED. */
void records_give_up(const char *reason);
