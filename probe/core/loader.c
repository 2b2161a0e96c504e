#include "loader.h"
#include "dynamic.h"
#include "text.h"

const void *own_symbol(const struct link_map *map, const char *name) {
  return find_symbol(&(struct link_map){.l_addr = map->l_addr, .l_ld = map->l_ld}, name, NULL);
}

const struct link_map *object_at(const void *address) {
  const struct link_map *nearest = loaded_objects();
  for (const struct link_map *map = nearest; map; map = map->l_next)
    if (map->l_addr <= (uintptr_t)address && (nearest->l_addr > (uintptr_t)address || map->l_addr > nearest->l_addr))
      nearest = map;
  return nearest;
}

bool goes_by(const struct link_map *map, const char *name) {
  const char *file = map->l_name, *strings = dynamic_address(map, DT_STRTAB);
  for (const char *c = file; *c; c++)
    if (*c == '/') file = c + 1;
  uintptr_t soname = dynamic_value(map, DT_SONAME);
  return same_string(file, name) || same_string(map->l_name, name) ||
         (soname && strings && same_string(strings + soname, name));
}

static bool needs(const struct link_map *map, const struct link_map *other) {
  const char *strings = dynamic_address(map, DT_STRTAB);
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && goes_by(other, strings + entry->d_un.d_val)) return true;
  return false;
}

/* The loader lists each object after the first that needs it. */
const struct link_map *root_of(const struct link_map *map) {
  for (const struct link_map *earlier = map->l_prev; earlier; earlier = earlier->l_prev)
    if (needs(earlier, map)) map = earlier;
  return map;
}

/* Preloaded libraries are listed before those that the program needs, and opened ones after. */
bool came_with_program(const struct link_map *map) {
  for (map = root_of(map); map; map = map->l_next)
    if (needs(loaded_objects(), map)) return true;
  return false;
}

static void group_add(struct group *group, const struct link_map *map) {
  for (size_t i = 0; i < group->count; i++)
    if (group->members[i] == map) return;
  if (map && group->count < COUNT(group->members)) group->members[group->count++] = map;
}

void group_find(struct group *group, const struct link_map *root) {
  group->count = 0;
  group_add(group, root);
  for (size_t i = 0; i < group->count; i++) {
    const char *strings = dynamic_address(group->members[i], DT_STRTAB);
    for (const ElfW(Dyn) *entry = group->members[i]->l_ld; strings && entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag != DT_NEEDED) continue;
      const struct link_map *map = loaded_objects();
      while (map && !goes_by(map, strings + entry->d_un.d_val)) map = map->l_next;
      group_add(group, map);
    }
  }
}

const struct link_map *group_owner(const struct group *group, const char *name, const char *version) {
  for (size_t i = 0; i < group->count; i++)
    if (exported_address(group->members[i], name, version)) return group->members[i];
  return NULL;
}
