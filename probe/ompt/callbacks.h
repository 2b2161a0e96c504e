#pragma once
#include "interface.h"

/* The probe's callback for each event, or NULL. Each also calls that of the user's tool. */
extern HIDDEN const ompt_function probe_callbacks[OMPT_EVENTS];

/* Returns false for a runtime that is built without the optional callbacks: it reports regions, but no waits. */
bool callbacks_register(ompt_set_callback set);

/* Makes omp_control_tool answer as it does in an untraced program. */
void callbacks_refuse_control(ompt_set_callback set);
