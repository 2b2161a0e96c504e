/* Records that last as long as the process, and are found by a hash. None of this takes a lock or needs
 * a traced thread. */
#pragma once
#include "core/text.h"

/* The first member of each record. */
struct lasting {
  struct lasting *next;
  uint64_t hash;
};

static inline uint64_t lasting_hash(char what, uint64_t key) { return hash_with(hash_with(0, what), key); }

/* Zeroed memory, or NULL. */
void *lasting_allocate(size_t size);

void *lasting_find(uint64_t hash);

/* Makes a filled-in record findable. Returns it, or the one that another thread published first. */
void *lasting_publish(struct lasting *record, uint64_t hash);

/* The record under a hash, which starts zeroed. NULL if memory has run out. */
void *lasting_record(uint64_t hash, size_t size);
