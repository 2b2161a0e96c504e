#include "table.h"
#include "core/system.h"

enum { SLAB_SIZE = 4 * PAGE, FIRST_BUCKETS = PAGE / sizeof(void *), SPINS_PER_YIELD = 256 };

bool mpi_locked;

void mpi_wait_for_lock(void) {
  for (unsigned spins = 1; PEEK(mpi_locked) || __atomic_exchange_n(&mpi_locked, true, __ATOMIC_ACQUIRE); spins++)
    if (spins % SPINS_PER_YIELD == 0) KERNEL(sched_yield, 0);
}

static void push(struct mpi_entry **list, struct mpi_entry *entry) {
  entry->next = *list;
  *list = entry;
}

static bool add_buckets(struct mpi_table *table) {
  struct mpi_entry **old = table->buckets;
  size_t old_count = table->bucket_count, count = larger(2 * old_count, FIRST_BUCKETS);
  struct mpi_entry **buckets = allocate_pages(count * sizeof(void *));
  if (!buckets) return false;
  table->buckets = buckets;
  table->bucket_count = count;
  for (size_t i = 0; i < old_count; i++)
    for (struct mpi_entry *entry = old[i], *next; entry; entry = next) {
      next = entry->next;
      push(mpi_bucket(table, entry->key), entry);
    }
  if (old) KERNEL(munmap, old, old_count * sizeof(void *));
  return true;
}

static bool add_spares(struct mpi_table *table) {
  char *slab = allocate_pages(SLAB_SIZE);
  for (size_t at = 0; slab && at + table->entry_size <= SLAB_SIZE; at += table->entry_size)
    push(&table->spare, (struct mpi_entry *)(slab + at));
  return table->spare;
}

void *mpi_table_add(struct mpi_table *table, uint64_t key) {
  if (unlikely((table->count == table->bucket_count && !add_buckets(table)) || (!table->spare && !add_spares(table))))
    return image_stop(ENOMEM), NULL;
  struct mpi_entry *entry = table->spare;
  table->spare = entry->next;
  entry->key = key;
  push(mpi_bucket(table, key), entry);
  table->count++;
  return entry;
}

void mpi_table_remove(struct mpi_table *table, struct mpi_entry *entry) {
  struct mpi_entry **link = mpi_bucket(table, entry->key);
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  push(&table->spare, entry);
  table->count--;
}

struct count {
  struct mpi_entry entry;
  uint64_t value;
};

uint64_t mpi_count_one(uint64_t key) {
  static struct mpi_table counts = {.entry_size = sizeof(struct count)};
  mpi_lock();
  struct count *count = mpi_table_find(&counts, key);
  if (!count && (count = mpi_table_add(&counts, key))) count->value = 0;
  uint64_t before = count ? count->value++ : 0;
  mpi_unlock();
  return before;
}
