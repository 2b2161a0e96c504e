/* Labels may come after use, or from another rank, so a region is named by its value and readers look the label
 * up. A type that is used as a plain number would define regions without end, so their number is bounded. */
#include "types.h"
#include "api.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/module.h"

enum { MAX_VALUES = 1024, MAX_FUNCTIONS = 1 << 16 };

struct known_value {
  struct lasting lasting;
  uint64_t cached;
};

static uint32_t next_index;

uint32_t type_count(void) { return smaller(PEEK(next_index), MAX_TYPES); }

static NOINLINE struct event_type *add_type(struct thread *thread, uint32_t number, uint64_t hash) {
  if (PEEK(next_index) > MAX_TYPES) return NULL;
  uint32_t index = __atomic_fetch_add(&next_index, 1, __ATOMIC_RELAXED);
  if (index == MAX_TYPES)
    emit_gave_up(&thread->definitions, ticks_now(),
                 text_of("Extrae's event types past the first 4096 have no regions; use fewer"));
  struct event_type *type = index < MAX_TYPES ? lasting_allocate(sizeof *type) : NULL;
  if (!type) return NULL;
  struct builder name = builder_on(type->track_name, sizeof type->track_name);
  append(&name, "extrae:");
  append_number(&name, number, 10);
  type->track.name = type->track_name;
  type->index = index;
  type->nests = type->is_code = number == USER_FUNCTION_TYPE || number == OUTLINED_FUNCTION_TYPE;
  return lasting_publish(&type->lasting, hash);
}

struct event_type *type_numbered(struct thread *thread, uint32_t number) {
  uint64_t hash = lasting_hash('t', number);
  struct event_type *type = lasting_find(hash);
  return likely(type) ? type : add_type(thread, number, hash);
}

static uint64_t value_hash(const struct event_type *type, uint64_t value) {
  return hash_with(type->lasting.hash, value);
}

static NOINLINE uint32_t define_value(struct thread *thread, struct event_type *type, uint64_t value) {
  struct module module;
  if (PEEK(type->is_code) && !lasting_find(lasting_hash('a', value)) &&
      module_find(thread, value, &module) != MODULE_NONE)
    return track_function(thread, &type->track, value);
  char digits[24];
  struct builder name = builder_on(digits, sizeof digits);
  append_number(&name, value, 10);
  return track_region(thread, &type->track, text_of(digits));
}

uint32_t type_region(struct thread *thread, struct event_type *type, uint64_t value) {
  struct known_value *known = lasting_find(value_hash(type, value));
  if (unlikely(!known) && PEEK(type->value_count) < (PEEK(type->is_code) ? MAX_FUNCTIONS : MAX_VALUES)) {
    __atomic_add_fetch(&type->value_count, 1, __ATOMIC_RELAXED);
    known = lasting_record(value_hash(type, value), sizeof *known);
  }
  if (!known) return track_region(thread, &type->track, text_of("*"));
  uint32_t region = cached_id(&known->cached);
  return likely(region) ? region : cache_id(&known->cached, define_value(thread, type, value));
}

void type_note_label(struct event_type *type, uint64_t value) {
  lasting_record(value_hash(type, value), sizeof(struct known_value));
}

void type_note_address_label(uint64_t address) { lasting_record(lasting_hash('a', address), sizeof(struct lasting)); }
