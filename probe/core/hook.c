#include "hook.h"
#include "module.h"
#include "real.h"
#include "text.h"

void *(*behind_stub)(void *address);

static struct hook *const *linked_hooks(const struct module *program) {
  struct text note = module_note(program, HOOKS_NOTE_NAME, HOOKS_NOTE_TYPE);
  return note.size == sizeof(int32_t) ? (const void *)(note.bytes + *(const int32_t *)note.bytes) : NULL;
}

#ifdef HOLDUP_STATIC

static void *target_for(const struct hook *hook, const struct module *program) {
  (void)program;
  return hook->wrapper;
}

/* Functions are also needed before the hooks are taken, or if they never are. */
void *hooked_function(const char *name) {
  struct module program = program_module();
  for (struct hook *const *hook = linked_hooks(&program); hook && *hook; hook++)
    if (same_string((*hook)->name, name)) return (*hook)->real();
  return NULL;
}

#else

static struct hook *const *taken;

static bool is_libcs(const char *name) {
  for (const struct link_map *map = loaded_objects(); map; map = map->l_next)
    if ((contains(map->l_name, "/libc.so") || contains(map->l_name, "/libpthread.so")) &&
        find_symbol(map, name, NULL) != find_symbol(map->l_next, name, NULL))
      return true;
  return false;
}

/* A wrapper has one real function, so the executable's must be the one that libraries would call too.
 * And its own version of one of libc's is an interposer, such as a sanitizer's, which calls the probe. */
static bool serves_everyone(const struct link_map *probe, const char *name, const void *real) {
  if (!find_symbol(probe->l_next, name, NULL)) return true;
  return find_symbol(loaded_objects(), name, NULL) == real && !is_libcs(name);
}

static void *target_for(const struct hook *hook, const struct module *program) {
  const struct link_map *probe = probe_link_map();
  void *real = hook->real();
  if (!probe || !module_readable_end(program, (uintptr_t)real) || !serves_everyone(probe, hook->name, real))
    return NULL;
  void *wrapper = find_symbol(probe, hook->name, hook->version);
  return in_probe((uintptr_t)wrapper) ? wrapper : real;
}

void *hooked_function(const char *name) {
  for (struct hook *const *hook = PEEK(taken); hook && *hook; hook++)
    if (PEEK((*hook)->target) && same_string((*hook)->name, name)) return (*hook)->real();
  return NULL;
}

#endif

void hooks_take(void) {
  struct module program = program_module();
  struct hook *const *hooks = linked_hooks(&program);
#ifndef HOLDUP_STATIC
  POKE(taken, hooks);
#endif
  for (; hooks && *hooks; hooks++) POKE((*hooks)->target, target_for(*hooks, &program));
}
