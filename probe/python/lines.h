/* Decodes the line tables of code objects. */
#pragma once
#include "core/text.h"

/* Returns how many lines below the code's first line the instruction at a byte offset is. For one that has no line,
 * that is the line before it. */
int line_offset(unsigned minor, struct text table, uint32_t offset);
