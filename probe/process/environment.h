/* Keeps the probe in the environment of the programs that this one runs, even if it was cleared. */
#pragma once
#include "core/base.h"

/* `prefix` is the variable's name with its "=". Unlike getenv, no shell replaces this. */
const char *environment_value(char *const *environment, const char *prefix);

bool environment_has_probe(char *const *environment);

/* Whether the probe can be preloaded into a program without harm. With `search`, it is looked up in PATH. */
bool will_load_probe(const char *program, bool search);

/* How many bytes environment_for needs. They go on the stack, since a vfork child may not allocate. */
size_t environment_room(char *const *environment);

/* Returns the environment for a program that can or cannot load the probe. If nothing is to change,
 * that is the one given. */
char *const *environment_for(bool loads_probe, char *const *environment, void *room);

#define ENVIRONMENT_FOR(loads_probe, environment)                                                                      \
  environment_for(loads_probe, environment, __builtin_alloca(environment_room(environment)))
