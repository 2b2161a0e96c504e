/* Plays a real GPU's records again, as a program makes the calls that they came from. */
#pragma once
#include "standin.h"

bool is_replaying(void);

/* Goes on to the next call of a function, and returns its correlation id. */
uint32_t replay_next(uint32_t function);

/* Gives CUPTI that call's records, and returns when the call is to end. */
uint64_t replay_call(const char *kernel);
