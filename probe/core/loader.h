/* Questions about the loader's list of objects. None takes its lock. */
#pragma once
#include "real.h"

/* The address of a symbol that this very object defines, or NULL. */
const void *own_symbol(const struct link_map *map, const char *name);

const struct link_map *object_at(const void *address);

/* Whether a DT_NEEDED entry with this name leads to the object. */
bool goes_by(const struct link_map *map, const char *name);

/* The object for whose sake this one was loaded. */
const struct link_map *root_of(const struct link_map *map);

bool came_with_program(const struct link_map *map);

/* An object and all that it needs, in the order in which the loader searches them: breadth first. */
struct group {
  const struct link_map *members[256];
  size_t count;
};

void group_find(struct group *group, const struct link_map *root);

/* The first member that defines a symbol, or NULL. */
const struct link_map *group_owner(const struct group *group, const char *name, const char *version);
