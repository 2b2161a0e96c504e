/* What the user asked `holdup record` for. HOLDUP_SETTINGS has a line KEY=VALUE for each. */
#pragma once
#include "base.h"

/* Copies the variable's value, as the program may change its environment. */
void settings_start(const char *lines);

/* The value as it was given, or NULL. */
const char *settings_text(void);

/* The same as an entry of a child's environment. It may be long, so it is never copied to a stack. */
#define SETTINGS_VARIABLE "HOLDUP_SETTINGS="
const char *settings_entry(void);

/* `key` ends with its "=". Returns NULL if it was not set. */
const char *setting(const char *key);
uint64_t setting_number(const char *key, uint64_t otherwise);
