/* Keeps the probe's memory out of the program's mlockall. */
#pragma once
#include "core/base.h"

struct range {
  uintptr_t low, high;
};

/* The pages of the table of --wrap, which has megabytes and is never freed. */
extern HIDDEN struct range wrap_table_pages;
