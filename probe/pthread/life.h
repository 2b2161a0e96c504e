#pragma once

/* Records that the calling thread has named itself. */
void record_own_name(const char *name);
