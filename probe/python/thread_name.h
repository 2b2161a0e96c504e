#pragma once
#include "state.h"

/* Records the name that the threading module has for the calling thread, if it has changed. It goes by the frames
 * that were read last, and looks only now and then. */
void record_python_thread_name(struct thread *thread, struct python_thread *own);
