/* Notices when the program, or a profiler in it, starts to use CUPTI, which serves only one client. */
#pragma once
#include "core/real.h"

#define IN_EVERY_CUPTI "cuptiSubscribe"

/* Watches a copy of CUPTI, unless that was done as it was loaded. */
void rivals_watch(const struct link_map *library);

/* The function behind an address from CUPTI's symbol table, which may be a watching stub's. */
const void *rivals_real(const void *address);
