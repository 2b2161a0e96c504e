/* The trace's size limit, which all of a recorder's processes share.
 *
 * They count what they take in one mapped file, where the recorder says how much they may. It frees old chunks
 * to stay ahead. If it falls behind or dies, the process pauses, and the little that a pause writes has a margin. */
#pragma once
#include "format_gen.h"
#include "text.h"

/* Without a recorder's file, this is one that sets no limit. */
extern HIDDEN struct room *room;

/* The table of channel/table.h, which follows in the same file, or NULL. */
extern HIDDEN void *room_channel_table;

void room_start(const char *directory);

/* Counts space as used. Returns false if even the margin is spent. */
bool room_take(uint64_t size);

/* Whether the process should pause until the recorder has made room. */
static inline bool room_is_short(void) { return PEEK(room->taken) > PEEK(room->pause_at); }

/* Counts a chunk of definitions. Now and then that makes the probe forget all ids, so that the recorder can
 * drop the definitions that nothing uses any more. Returns whether it did. */
bool room_forgets(uint64_t size);
