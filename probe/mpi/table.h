/* Hash tables that grow, for the things that MPI knows by handles. Hold the lock around every use. */
#pragma once
#include "library.h"

/* The first member of whatever a table holds. Keys may repeat. */
struct mpi_entry {
  struct mpi_entry *next;
  uint64_t key;
};

struct mpi_table {
  size_t entry_size, count, bucket_count;
  struct mpi_entry **buckets, *spare;
};

/* Returns a new entry whose content is left to the caller. Without memory it stops the recording, and returns NULL. */
void *mpi_table_add(struct mpi_table *table, uint64_t key);
void mpi_table_remove(struct mpi_table *table, struct mpi_entry *entry);

static inline struct mpi_entry **mpi_bucket(const struct mpi_table *table, uint64_t key) {
  return &table->buckets[hash_with(0, key) >> 24 & (table->bucket_count - 1)];
}

/* The first entry with the key, from `entry` on. */
static inline void *mpi_entry_from(struct mpi_entry *entry, uint64_t key) {
  while (entry && entry->key != key) entry = entry->next;
  return entry;
}

static inline void *mpi_table_find(const struct mpi_table *table, uint64_t key) {
  return table->count ? mpi_entry_from(*mpi_bucket(table, key), key) : NULL;
}

/* Counts a key, and returns how often it was counted before. It takes the lock itself. */
uint64_t mpi_count_one(uint64_t key);

extern HIDDEN bool mpi_locked;
void mpi_wait_for_lock(void);

/* No MPI function is called under it. */
static inline void mpi_lock(void) {
  if (mpi.concurrent && unlikely(__atomic_exchange_n(&mpi_locked, true, __ATOMIC_ACQUIRE))) mpi_wait_for_lock();
}

static inline void mpi_unlock(void) {
  if (mpi.concurrent) __atomic_store_n(&mpi_locked, false, __ATOMIC_RELEASE);
}
