#include "sampling.h"
#include "core/real.h"

THREAD_LOCAL struct countdown countdown;

EXPORT struct heap_recorder recorder __asm__(HEAP_RECORDER);

static uint64_t current_step(void) { return __atomic_load_n(&recorder.step, __ATOMIC_ACQUIRE); }

/* Returns the distance from the last point to a new one in the next step. */
static uint64_t next_point(uint64_t step) {
  static uint64_t threads;
  const uint64_t golden = 0x9e3779b97f4a7c15;
  if (!countdown.random)
    countdown.random = hash_with((uintptr_t)&countdown, __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED));
  countdown.random += golden;
  uint64_t offset = (hash_with(hash_with(countdown.random, 0), 0) >> 32) * step >> 32,
           distance = countdown.beyond + offset;
  countdown.beyond = step - offset;
  return distance;
}

static uint64_t weigh(uint64_t size, uint64_t step) {
  if (size >= step) return size;
  uint64_t weight = 0, point = countdown.random ? countdown.left + countdown.further : next_point(step);
  for (; point < size; point += next_point(step)) weight += step;
  countdown.left = smaller(point - size, step - 1);
  countdown.further = point - size - countdown.left;
  return weight;
}

static void add(const void *address, uint64_t size, uint64_t weight, const void *site) {
  /* The last block there may have been freed in a way that has no wrapper. */
  note_free(address);
  struct block *block = blocks_add(address);
  if (!block) return;
  *block = (struct block){.weight = weight};
  uint64_t total = __atomic_add_fetch(&recorder.heap, weight, __ATOMIC_RELAXED);
  if (current_step()) block->origin = recorder.allocated(size, weight, total, site);
}

/* Until the probe has started, the step is 0 and every block counts. */
void *sample_block(void *address, uint64_t size, const void *site) {
  countdown.detours++;
  uint64_t step = current_step(), weight = address ? weigh(size, step) : 0;
  /* A recording stops before a seccomp filter, which may forbid the memory for another entry. */
  if (weight && (!step || PEEK(*recorder.recording))) add(address, size, weight, site);
  return address;
}

struct block drop_block(const void *address) {
  struct block block = blocks_remove(address);
  if (!block.weight) return block;
  uint64_t total = __atomic_sub_fetch(&recorder.heap, block.weight, __ATOMIC_RELAXED);
  if (current_step()) recorder.freed(block.origin, block.weight, total);
  return block;
}

void restore_block(const void *address, struct block block, const void *site) {
  if (block.weight) add(address, block.weight, block.weight, site);
}
