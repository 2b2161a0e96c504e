/* The table is a cache that all threads share without a lock. Each entry is one word, a tag and an
 * id. What is evicted, or raced for, is merely defined again under another id. */
#include "define.h"
#include "clock.h"
#include "emit_gen.h"
#include "mapping.h"
#include "module.h"

enum { ID_BITS = 28, SETS = 1 << 14, WAYS = 4 };
static const uint64_t id_mask = (1 << ID_BITS) - 1;

static uint64_t table[SETS][WAYS];
static uint32_t last_id;

uint64_t definition_hash(char what) { return hash_with(PEEK(image.generation) << 8, what); }

uint32_t definition_find(uint64_t hash) {
  for (int way = 0; way < WAYS; way++) {
    uint64_t entry = __atomic_load_n(&table[hash % SETS][way], __ATOMIC_ACQUIRE);
    if ((entry ^ hash) <= id_mask) return entry & id_mask;
  }
  return 0;
}

uint32_t definition_new_id(void) {
  uint32_t id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);
  if (id <= id_mask) return id;
  image_stop(EOVERFLOW);
  return 0;
}

void definition_remember(uint64_t hash, uint32_t id) {
  uint64_t *set = table[hash % SETS];
  uint32_t way = 0;
  while (way < WAYS && PEEK(set[way])) way++;
  __atomic_store_n(&set[way < WAYS ? way : id % WAYS], (hash & ~id_mask) | id, __ATOMIC_RELEASE);
}

static uint64_t stack_hash(struct addresses pcs, uint32_t callers) {
  uint64_t hash = hash_with(definition_hash('s'), callers);
  for (size_t i = 0; i < pcs.count; i++) hash = hash_with(hash, pcs.values[i]);
  return hash;
}

uint32_t define_stack(struct thread *thread, struct addresses pcs, uint32_t callers) {
  if (!pcs.count) return callers;
  uint64_t hash = stack_hash(pcs, callers);
  uint32_t id = definition_find(hash);
  if (likely(id)) return id;
  id = definition_new_id();
  emit_stack(&thread->definitions, ticks_now(), id, callers, pcs);
  definition_remember(hash, id);
  return id;
}

uint32_t define_address(struct thread *thread, uint64_t pc, uint32_t callers) {
  struct addresses one = {&pc, 1};
  uint32_t id = definition_find(stack_hash(one, callers));
  if (likely(id)) return id;
  struct module module;
  module_find(thread, pc, &module);
  return define_stack(thread, one, callers);
}

static NOINLINE uint32_t define_new_object(struct thread *thread, uintptr_t address, bool maybe_shared) {
  struct module module;
  struct file_place place = {0};
  if (module_find(thread, address, &module) != MODULE_FOUND && maybe_shared) place = shared_place(thread, address);
  uint32_t id = definition_new_id();
  emit_object(&thread->definitions, ticks_now(), id, address, place.device, place.inode, place.offset);
  return id;
}

uint32_t define_object(struct thread *thread, const volatile void *address, bool maybe_shared) {
  if (!address) return 0;
  uint64_t hash = maybe_shared ? hash_with(definition_hash('O'), PEEK(shared_generation)) : definition_hash('o');
  hash = hash_with(hash, (uintptr_t)address);
  uint32_t id = definition_find(hash);
  if (unlikely(!id)) definition_remember(hash, id = define_new_object(thread, (uintptr_t)address, maybe_shared));
  return id;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void define_warning(struct thread *thread, pid_t *warned_in, const char *reason) {
  if (PEEK(*warned_in) != image.pid && __atomic_exchange_n(warned_in, image.pid, __ATOMIC_RELAXED) != image.pid)
    emit_gave_up(&thread->definitions, ticks_now(), text_of(reason));
}

static uint64_t hash_text(struct thread *thread, uint64_t hash, struct text *text) {
  if (unlikely(text->size > MAX_NAME)) {
    text->size = MAX_NAME;
    WARN_ONCE(thread, "a name was cut to its first 4096 bytes; shorten it");
  }
  for (size_t i = 0; i < text->size; i++) hash = hash_with(hash, (uint8_t)text->bytes[i]);
  return hash_with(hash, text->size);
}

uint32_t define_name(struct thread *thread, struct text text) {
  uint64_t hash = hash_text(thread, definition_hash('n'), &text);
  uint32_t id = definition_find(hash);
  if (likely(id)) return id;
  emit_name(&thread->definitions, ticks_now(), id = definition_new_id(), text);
  definition_remember(hash, id);
  return id;
}

uint32_t define_region(struct thread *thread, uint32_t track, struct text name, uint32_t stack) {
  uint64_t hash = hash_text(thread, hash_with(hash_with(definition_hash('r'), track), stack), &name);
  uint32_t id = definition_find(hash);
  if (likely(id)) return id;
  emit_region(&thread->definitions, ticks_now(), id = definition_new_id(), track, name, stack);
  definition_remember(hash, id);
  return id;
}
