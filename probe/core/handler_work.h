/* The CPU time of a signal handler is work, even if the handler has interrupted a wait or a blocked call.
 *
 * There are two ways to say so. The work can be nested in the call, as a task is, which cuts the call in two. Or the
 * call's beginning can be put off by as long as the handler ran. That keeps the call in one piece, which a wait for
 * another thread needs for its cause to be found, and costs a brief handler no event. */
#pragma once
#include "thread.h"

/* These go around a handler. The second is needed only if the first returned true. */
bool handler_work_enter(void);
void handler_work_leave(void);

/* The rest is for code that has entered the probe while `call.in_handler` is set. */

/* Makes work of the handler's time so far. Returns the time that a sample of it must have. */
uint64_t handler_work_note(struct thread *thread, uint64_t now);

/* Goes back to the interrupted call, as the handler returns or waits itself. */
void handler_work_end(struct thread *thread, uint64_t now);
