/* Records CUDA through CUPTI, from the moment that the driver starts. Until then, none of this folder runs.
 *
 * The program's threads write their own calls (calls.c). What the device did comes later, in buffers (buffers.c) that a
 * thread of the probe's collects (collector.c) and turns into events (records.c).
 *
 * The probe changes none of CUPTI's attributes, nor its clock, since those could not be undone for a profiler of the
 * program's that comes later (rivals.c). It never calls cuptiFinalize, which has crashed programs that use graphs. */
#pragma once
#include "core/format_gen.h"
#include "core/image.h"
#include "core/settings.h"
#include "core/text.h"

/* Whether the user has given --gpu with this mode, which is not the default. */
static inline bool gpu_mode_is(const char *mode) { return setting("gpu=") && same_string(setting("gpu="), mode); }

extern HIDDEN struct session {
  pid_t pid;         /* of the process that started CUDA. Its forked children must not call CUPTI. */
  uint32_t state;    /* as in gpu_state; 0 before the start */
  uint32_t captures; /* how many graphs are being captured */
  uint64_t launches; /* of kernels, graphs, copies and sets */
} session;

/* Ends the recording of CUDA, or keeps it from starting, and returns when CUPTI is free for another client. */
void session_leave(const char *reason);

/* Has the last records collected before the exit handlers that are registered by now. */
void session_precede_exit_handlers(void);

/* The rest is for the collector. */

/* Turns CUPTI's records on or off. Returns 0 or its error. */
int session_enable_records(void);
void session_disable_records(void);

/* Gives CUPTI up. */
void session_unsubscribe(void);
