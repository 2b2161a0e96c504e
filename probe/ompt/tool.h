/* The probe as the runtime's tool. */
#pragma once
#include "interface.h"

/* Whether any runtime has started it. */
bool tool_started(void);

/* The ompt_start_tool that the loader finds before the probe's, or NULL. */
ompt_starter tool_in_front(void);

/* Stands in for that one, and starts it as a guest. */
struct ompt_tool *tool_start_in_front(unsigned openmp_version, const char *runtime_version);

/* Stands in for the ompt_start_tool that comes after the calling runtime's own, and starts that as a guest. */
struct ompt_tool *tool_start_behind(unsigned openmp_version, const char *runtime_version);
