/* Only a block's owner adds or removes it, so threads compete for free slots and nothing else. */
#include "blocks.h"
#include "core/system.h"

enum { SLOTS = 3, SHELVES_AT_ONCE = 2048 };

struct shelf {
  const void *addresses[SLOTS];
  struct shelf *next;
  struct block blocks[SLOTS];
};

struct store {
  uint64_t taken;
  struct shelf shelves[SHELVES_AT_ONCE];
};

uint8_t bucket_counts[BUCKETS];
static struct shelf *buckets[BUCKETS];

/* Shelves are never given back. */
static struct shelf *new_shelf(void) {
  static struct store *current;
  for (;;) {
    struct store *store = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
    uint64_t index = store ? __atomic_fetch_add(&store->taken, 1, __ATOMIC_RELAXED) : SHELVES_AT_ONCE;
    if (index < SHELVES_AT_ONCE) return &store->shelves[index];
    struct store *fresh = allocate_pages(sizeof *fresh);
    if (!fresh) return NULL;
    if (!__sync_bool_compare_and_swap(&current, store, fresh)) KERNEL(munmap, fresh, sizeof *fresh);
  }
}

/* A count that reaches its largest value stays there. */
static void count(size_t bucket, int change) {
  uint8_t before;
  do before = PEEK(bucket_counts[bucket]);
  while (before != UINT8_MAX && !__sync_bool_compare_and_swap(&bucket_counts[bucket], before, before + change));
}

struct block *blocks_add(const void *address) {
  size_t bucket = bucket_of(address);
  for (struct shelf **link = &buckets[bucket];;) {
    if (!PEEK(*link)) __sync_bool_compare_and_swap(link, NULL, new_shelf());
    struct shelf *shelf = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    if (!shelf) return NULL;
    for (int slot = 0; slot < SLOTS; slot++)
      if (!PEEK(shelf->addresses[slot]) && __sync_bool_compare_and_swap(&shelf->addresses[slot], NULL, address))
        return count(bucket, 1), &shelf->blocks[slot];
    link = &shelf->next;
  }
}

struct block blocks_remove(const void *address) {
  size_t bucket = bucket_of(address);
  for (struct shelf *shelf = PEEK(buckets[bucket]); address && shelf; shelf = PEEK(shelf->next))
    for (int slot = 0; slot < SLOTS; slot++) {
      if (PEEK(shelf->addresses[slot]) != address) continue;
      struct block block = shelf->blocks[slot];
      __atomic_store_n(&shelf->addresses[slot], NULL, __ATOMIC_RELEASE);
      count(bucket, -1);
      return block;
    }
  return (struct block){0};
}
