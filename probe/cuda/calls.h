/* The program's calls to CUDA, of which CUPTI tells on the calling thread. */
#pragma once
#include "core/base.h"
#include "interface.h"

call_listener calls_listener;

/* Asks for the calls that have a role. Returns 0 or CUPTI's error. */
int calls_listen(void *subscriber);

/* Says that the calls in progress will not be heard to end. */
void calls_lapse(void);

/* The number in the trace for one of CUPTI's correlation ids, which start again after 2^32. */
uint64_t call_number(uint32_t correlation);

/* Whether a record of an event or a wait belongs to a recorded call. Queries give such records too, by the million. */
bool calls_take_expected(uint32_t correlation);
