#pragma once
#include "core/base.h"

/* Whether a program is built for another processor or libc, so that its loader would complain of the
 * probe or fail on it. With `search`, a name without a slash is looked up in PATH. */
bool is_foreign(const char *program, bool search);
