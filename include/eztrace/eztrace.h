/* EZTrace's calls for a program that is built without EZTrace: `holdup flags --eztrace`. There is nothing to link. */
#ifndef HOLDUP_EZTRACE_H
#define HOLDUP_EZTRACE_H

#include "../holdup.h"

HOLDUP_CALL_ void eztrace_start(void) { holdup_send_(64, "", 0); }
HOLDUP_CALL_ void eztrace_silent_start(void) { holdup_send_(65, "", 0); }
HOLDUP_CALL_ void eztrace_stop(void) { holdup_send_(66, "", 0); }
HOLDUP_CALL_ void eztrace_pause(void) { holdup_send_(67, "", 0); }
HOLDUP_CALL_ void eztrace_resume(void) { holdup_send_(68, "", 0); }

/* The trace goes where `holdup record -o` says. */
HOLDUP_CALL_ void eztrace_set_filename(const char *name) { (void)name; }

#endif
