#pragma once
#include "core/thread.h"
#include <link.h>

/* Makes a library's own calls of a function go to `target`. Returns whether it makes any that could be. */
bool redirect_calls(struct thread *thread, const struct link_map *library, const char *name, uintptr_t target);
