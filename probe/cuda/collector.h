/* The probe's thread that collects CUPTI's records. Once it runs, it alone turns CUPTI on and off. So a thread of the
 * program that exits, even from a signal handler inside CUDA, never needs a lock of CUPTI's. */
#pragma once
#include "core/base.h"

/* With `windows`, it times only some of the launches while they come too fast. */
bool collector_start(bool windows);
void collector_never_started(void);

/* Has it collect the last records, and waits for that, but not for ever. With a reason it also gives CUPTI up; without
 * one, the process is exiting. */
void collector_stop(const char *reason);
