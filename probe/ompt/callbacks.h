#pragma once
#include "interface.h"

/* The probe's callback for each event, or NULL. Each also calls that of the user's tool. */
extern HIDDEN const ompt_function probe_callbacks[OMPT_EVENTS];
