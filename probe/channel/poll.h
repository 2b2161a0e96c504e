/* A poll waits on many channels. Counting it on each would cost too much, so each channel notes its pollers once, and
 * a poller counts only itself. Afterwards, the descriptors that are ready say which channel woke it. */
#pragma once
#include "use.h"

void poll_begin(struct blocking *blocking, enum use use, const long arguments[6]);
void poll_end(struct blocking *blocking, enum use use, const long arguments[6], int ready);
