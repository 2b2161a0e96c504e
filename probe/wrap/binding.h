/* Puts stubs wherever the loader looks for a function, and wherever it has already put one's address. */
#pragma once
#include "object.h"

/* One load of libraries: the program's start, or a dlopen. */
struct round {
  uint32_t number;
  struct object probe;
  size_t wrapped;
  const char *trouble; /* why something is not wrapped */
};

/* Changes the library's symbols, so that lazy binding, dlsym and later libraries all find stubs. */
void wrap_definitions(struct round *round, struct object *library);

/* Changes the addresses that the loader gave an object for the functions that were wrapped in this round. */
void wrap_references(struct round *round, struct object *object);
