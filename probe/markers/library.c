#include "library.h"
#include "core/module.h"

THREAD_LOCAL bool forwarding;

static uint64_t loaded_state(bool count_objects) {
  uint64_t state = PEEK(image.generation) << 32 | 1;
  for (const struct link_map *map = count_objects ? loaded_objects() : NULL; map; map = map->l_next) state += 2;
  return state;
}

void *forward_found_by(struct forward *forward, void *(*look_up)(const char *name)) {
  uint64_t looked_in = __atomic_load_n(&forward->looked_in, __ATOMIC_ACQUIRE);
  void *address = PEEK(forward->address);
  if (likely(looked_in == loaded_state(!address))) return address;
  uint64_t if_absent = loaded_state(true), if_found = loaded_state(false);
  address = look_up(forward->name);
  POKE(forward->address, address);
  __atomic_store_n(&forward->looked_in, address ? if_found : if_absent, __ATOMIC_RELEASE);
  return address;
}

/* The functions whose entry in their library's symbol table now leads to the probe's wrapper. */
static struct {
  const void *wrapper;
  void *real;
} hidden[64];

bool forward_past(const void *wrapper, void *real) {
  for (size_t i = 0; i < COUNT(hidden); i++) {
    if (hidden[i].wrapper && hidden[i].wrapper != wrapper) continue;
    POKE(hidden[i].real, real);
    POKE(hidden[i].wrapper, wrapper);
    return true;
  }
  return false;
}

/* A static program has none: an Extrae in it is left out of the calls. */
static void *next_definition(const char *name) {
  const struct link_map *probe = probe_link_map();
  void *next = find_symbol(probe ? probe->l_next : NULL, name, NULL);
  for (size_t i = 0; next && i < COUNT(hidden); i++)
    if (PEEK(hidden[i].wrapper) == next) return PEEK(hidden[i].real);
  return next;
}

void *forward_address(struct forward *forward) { return forward_found_by(forward, next_definition); }

#ifndef HOLDUP_STATIC

/* A module gets into the trace only once an address in it is met, and a GPU runtime matters even if none is.
 * The report knows the exact names. */
static void note_libraries(struct thread *thread) {
  if (_r_debug.r_state != RT_CONSISTENT) return;
  for (const struct link_map *map = loaded_objects(); map; map = map->l_next) {
    const char *name = map->l_name;
    for (const char *at = name; *at; at++)
      if (*at == '/') name = at + 1;
    struct module module;
    if (after_prefix(name, "libcuda") || after_prefix(name, "libamdhip") || after_prefix(name, "libhsa"))
      module_find(thread, (uintptr_t)map->l_ld, &module);
  }
}

static void note_at_start(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  if (thread->id == 1) note_libraries(thread);
}

static void note_at_exit(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)ticks;
  if (exiting) note_libraries(thread);
}

AREA(.thread_start = note_at_start, .thread_end = note_at_exit);

#endif
