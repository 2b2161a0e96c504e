#pragma once
#include "core/track.h"

extern HIDDEN struct track roctx_track;

/* The SDK's dispatch tables, each a size in bytes and then its slots. */
enum roctx_table { ROCTX_CORE, ROCTX_CONTROL, ROCTX_NAME, ROCTX_TABLES };
enum { ROCTX_SLOTS = 6 };

/* What the probe puts in each slot, or NULL, and what was there before. */
extern HIDDEN void *const roctx_replacements[ROCTX_TABLES][ROCTX_SLOTS];
extern HIDDEN void *roctx_replaced[ROCTX_TABLES][ROCTX_SLOTS];
