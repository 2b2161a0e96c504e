/* What the user asked `holdup record` for. HOLDUP_SETTINGS has a line KEY=VALUE for each. */
#pragma once
#include "base.h"

/* Copies the variable's value, as the program may change its environment. */
void settings_start(const char *lines);

/* The value as it was given, for a child's environment, or NULL. */
const char *settings_text(void);

/* `key` ends with its "=". Returns NULL if it was not set. */
const char *setting(const char *key);
uint64_t setting_number(const char *key, uint64_t otherwise);
