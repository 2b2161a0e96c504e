#pragma once
#include <link.h>

/* Takes out of the allocator's wrapper library those of its C++ operators that no library after it defines. */
void withdraw_absent_operators(const struct link_map *wrappers);
