/* Each thread has a stack of entries for each type. Suspending a virtual thread moves its entries to a table by
 * id, from where any thread may take them. That needs no lock, as the program must order a suspend before the
 * resume itself. An entry goes back to the thread that allocated it, or a pipeline would use memory without end. */
#include "open.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/put_off_annotation.h"
#include "core/system.h"
#include "functions.h"
#include "types.h"

struct entry {
  struct entry *next;
  struct typed_state *owner;
  struct event_type *type;
  uint64_t value;
  uint64_t since, earlier; /* in ticks: when this part began, and the length of those before */
  uint32_t level;
  bool is_virtual;
  bool begun, written; /* whether the stream has its first part, and this part */
};

struct typed_state {
  struct entry *free, *returned;
  uint32_t virtual_id;
  uint64_t number; /* one more than the last that was recorded */
  bool in_virtual;
  struct entry *tops[MAX_TYPES];
};

/* How a forked child finds the state of the thread that forked. */
static THREAD_LOCAL struct typed_state *own;

static struct typed_state *state_of(struct thread *thread) {
  void **state = &thread->area_states[AREA_MARKERS];
  if (unlikely(!*state) && !(*state = own = allocate_pages(sizeof(struct typed_state)))) image_stop(ENOMEM);
  return *state;
}

static struct entry *take_entry(struct typed_state *state) {
  struct entry *entry = state->free ? state->free : __atomic_exchange_n(&state->returned, NULL, __ATOMIC_ACQUIRE);
  if (!entry) return lasting_allocate(sizeof *entry);
  state->free = entry->next;
  return entry;
}

static void give_back(struct typed_state *state, struct entry *entry) {
  struct typed_state *owner = entry->owner;
  if (likely(owner == state)) {
    entry->next = state->free;
    state->free = entry;
    return;
  }
  do entry->next = PEEK(owner->returned);
  while (!__sync_bool_compare_and_swap(&owner->returned, entry->next, entry));
}

static uint32_t region_on_track(struct thread *thread, struct track *track, uint64_t value) {
  return type_region(thread, (struct event_type *)((char *)track - offsetof(struct event_type, track)), value);
}

static void put_on_top(struct thread *thread, struct typed_state *state, uint64_t now, struct entry *entry) {
  struct entry **top = &state->tops[entry->type->index];
  entry->next = *top;
  entry->level = *top ? (*top)->level + 1 : 0;
  entry->since = now;
  entry->written = !extrae_is_silent(thread);
  *top = entry;
  if (!entry->written) {
    if (extrae_is_off() || entry->begun) return;
    entry->written = entry->begun =
        put_off_push_of_value(thread, now, &entry->type->track, region_on_track, entry->value, entry->level);
    return;
  }
  uint32_t region = type_region(thread, entry->type, entry->value);
  if (entry->begun)
    emit_push_again(&thread->events, now, region, entry->level, entry->earlier * 1000 / microseconds(1));
  else emit_push(&thread->events, now, region, entry->level);
  entry->begun = true;
}

static struct entry *take_top(struct typed_state *state, uint32_t index) {
  struct entry *entry = state->tops[index];
  state->tops[index] = entry->next;
  return entry;
}

static void close_top(struct thread *thread, struct typed_state *state, uint64_t now, struct event_type *type) {
  struct entry *entry = take_top(state, type->index);
  if (entry->written && !(thread->put_off.annotations && put_off_cancel_push(thread, &type->track, entry->level))) {
    thread_catch_up(thread);
    emit_pop(&thread->events, now, track_id(thread, &type->track), entry->level, false);
  }
  give_back(state, entry);
}

void open_value(struct thread *thread, uint64_t now, uint32_t number, uint64_t value) {
  bool silent = extrae_is_silent(thread);
  if (!silent) emit_typed(&thread->events, now, number, value);
  struct event_type *type = type_numbered(thread, number);
  struct typed_state *state = state_of(thread);
  if (!type || !state) return;
  bool nests = PEEK(type->nests), is_open = state->tops[type->index];
  if (is_open && (!value || !nests)) close_top(thread, state, now, type);
  if (!is_open && !value && nests && !silent) emit_pop(&thread->events, now, track_id(thread, &type->track), 0, true);
  struct entry *entry = value ? take_entry(state) : NULL;
  if (!entry) return;
  *entry = (struct entry){
      .owner = state, .type = type, .value = value, .is_virtual = state->in_virtual && PEEK(type->follows)};
  put_on_top(thread, state, now, entry);
}

/* Where a suspended virtual thread's entries wait, outermost first. NULL if it has no place and needs none. */
static struct entry **parking_place(uint32_t id, bool needed) {
  enum { BLOCK_IDS = 1 << 12 };
  struct parking_block {
    struct lasting lasting;
    struct entry *places[BLOCK_IDS];
  } * block;
  uint64_t hash = lasting_hash('v', id / BLOCK_IDS);
  block = needed ? lasting_record(hash, sizeof *block) : lasting_find(hash);
  return block ? &block->places[id % BLOCK_IDS] : NULL;
}

static void park_top(struct thread *thread, struct typed_state *state, uint64_t now, uint32_t index) {
  struct entry *entry = take_top(state, index), **place = parking_place(state->virtual_id, true);
  if (entry->written && thread->put_off.annotations && put_off_cancel_push(thread, &entry->type->track, entry->level)) {
    entry->begun = false;
  } else if (entry->written) {
    thread_catch_up(thread);
    emit_set_aside(&thread->events, now, track_id(thread, &entry->type->track), entry->level);
    entry->earlier += now - smaller(now, entry->since);
  }
  if (!place) return;
  do entry->next = PEEK(*place);
  while (!__sync_bool_compare_and_swap(place, entry->next, entry));
}

void virtual_thread_suspend(struct thread *thread, uint64_t now) {
  struct typed_state *state = thread->area_states[AREA_MARKERS];
  if (!state || !state->in_virtual) return;
  for (uint32_t index = 0; index < type_count(); index++)
    while (state->tops[index] && state->tops[index]->is_virtual) park_top(thread, state, now, index);
  state->in_virtual = false;
  if (!extrae_is_silent(thread)) emit_virtual_suspend(&thread->events, now);
}

void virtual_thread_resume(struct thread *thread, uint64_t now, uint32_t id) {
  virtual_thread_suspend(thread, now);
  struct typed_state *state = state_of(thread);
  if (!state) return;
  state->in_virtual = true;
  state->virtual_id = id;
  if (!extrae_is_silent(thread)) emit_virtual_resume(&thread->events, now, id);
  struct entry **place = parking_place(id, false);
  for (struct entry *entry = place ? __atomic_exchange_n(place, NULL, __ATOMIC_ACQUIRE) : NULL, *next; entry;
       entry = next) {
    next = entry->next;
    put_on_top(thread, state, now, entry);
  }
}

void note_thread_number(struct thread *thread, uint64_t now, uint32_t number) {
  struct typed_state *state = state_of(thread);
  if (!state || state->number == number + 1ULL) return;
  state->number = number + 1ULL;
  emit_thread_number(&thread->definitions, now, thread->id, number);
}

/* A forked child may end the values that its parent had open, of which its stream has nothing. */
static void inherit_values(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  if (!own) return (void)(own = thread->area_states[AREA_MARKERS]);
  thread->area_states[AREA_MARKERS] = own;
  own->number = 0;
  for (uint32_t index = 0; index < type_count(); index++)
    for (struct entry *entry = own->tops[index]; entry; entry = entry->next) entry->written = false;
}

/* The state passes to a later thread. */
static void forget_values(struct thread *thread, uint64_t ticks, bool exiting) {
  struct typed_state *state = thread->area_states[AREA_MARKERS];
  if (!state || exiting) return;
  virtual_thread_suspend(thread, ticks);
  for (uint32_t index = 0; index < type_count(); index++)
    while (state->tops[index]) give_back(state, take_top(state, index));
  state->number = 0;
  own = NULL;
}

AREA(.thread_start = inherit_values, .thread_end = forget_values);
