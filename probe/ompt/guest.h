/* The user's own tool. A runtime has room for only one, so the probe hosts it. */
#pragma once
#include "interface.h"

extern HIDDEN ompt_function guest_callbacks[OMPT_EVENTS];

/* Looks for a tool as the runtime would: by `loaded`, which may be NULL, then in OMP_TOOL_LIBRARIES. */
void guest_start(ompt_starter loaded, unsigned openmp_version, const char *runtime_version);

/* Returns whether there is a tool, and it wants to go on. */
bool guest_initialize(ompt_lookup lookup, int initial_device);

/* The tool hears nothing after this, even if the runtime starts again. */
void guest_finalize(void);
