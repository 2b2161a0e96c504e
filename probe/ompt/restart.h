#pragma once
#include "interface.h"

/* Called when a runtime finalizes its tool. If it starts again later, the probe goes on as its tool. */
void restart_watch(ompt_lookup lookup);
