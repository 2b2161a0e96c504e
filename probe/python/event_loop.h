/* Notices when an event loop, such as asyncio's, goes without polling for long. A poll that does not block leaves no
 * event, so nothing else would tell one long callback from many short ones. */
#pragma once
#include "interpreter.h"

/* These go around each epoll_wait, once `python.loaded` is set. */
void event_loop_polls(void);
void event_loop_has_polled(void);
