#pragma once
#include "core/base.h"

/* Makes stdio's own reads, writes and closes pass through flow.h. Returns whether it could. */
bool streams_watch(void);
