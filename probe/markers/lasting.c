#include "lasting.h"
#include "core/image.h"
#include "core/system.h"

enum { BUCKETS = 1 << 12, BLOCK_SIZE = 1 << 18, ALIGNMENT = 16 };

static struct lasting *buckets[BUCKETS];

struct block {
  size_t used;
  __attribute__((aligned(ALIGNMENT))) char bytes[BLOCK_SIZE - ALIGNMENT];
};

void *lasting_allocate(size_t size) {
  static struct block *current;
  size = round_up(size, ALIGNMENT);
  for (;;) {
    struct block *block = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
    size_t start = block ? __atomic_fetch_add(&block->used, size, __ATOMIC_RELAXED) : BLOCK_SIZE;
    if (block && start + size <= sizeof block->bytes) return block->bytes + start;
    struct block *fresh = allocate_pages(sizeof *fresh);
    if (!fresh) return image_stop(ENOMEM), NULL;
    if (!__sync_bool_compare_and_swap(&current, block, fresh)) KERNEL(munmap, fresh, sizeof *fresh);
  }
}

static struct lasting *search_from(struct lasting *record, uint64_t hash) {
  while (record && record->hash != hash) record = record->next;
  return record;
}

void *lasting_find(uint64_t hash) {
  return search_from(__atomic_load_n(&buckets[hash % BUCKETS], __ATOMIC_ACQUIRE), hash);
}

void *lasting_publish(struct lasting *record, uint64_t hash) {
  record->hash = hash;
  for (;;) {
    record->next = __atomic_load_n(&buckets[hash % BUCKETS], __ATOMIC_ACQUIRE);
    struct lasting *earlier = search_from(record->next, hash);
    if (earlier) return earlier;
    if (__sync_bool_compare_and_swap(&buckets[hash % BUCKETS], record->next, record)) return record;
  }
}

void *lasting_record(uint64_t hash, size_t size) {
  struct lasting *record = lasting_find(hash);
  if (likely(record)) return record;
  record = lasting_allocate(size);
  return record ? lasting_publish(record, hash) : NULL;
}
