#include "binding.h"

#ifndef HOLDUP_STATIC

#include "core/module.h"
#include "core/text.h"
#include <dlfcn.h>
#include <errno.h>

enum { MAX_GROUP = 128 };

static uintptr_t dynamic_value(const struct link_map *map, long tag) {
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

static const void *dynamic_address(const struct link_map *map, long tag) {
  uintptr_t value = dynamic_value(map, tag);
  return (const void *)(value < map->l_addr ? value + map->l_addr : value);
}

const void *binding_defines(const struct link_map *map, const char *name) {
  return find_symbol(&(struct link_map){.l_addr = map->l_addr, .l_ld = map->l_ld}, name, NULL);
}

static bool is_runtime(const struct link_map *map) {
  return binding_defines(map, "GOMP_barrier") && binding_defines(map, "omp_get_num_threads");
}

static const struct link_map *runtime_from(const struct link_map *map) {
  while (map && !is_runtime(map)) map = map->l_next;
  return map;
}

const struct link_map *binding_first_runtime(void) { return runtime_from(probe_link_map()->l_next); }

const struct link_map *binding_module_at(const void *address) {
  const struct link_map *nearest = _r_debug.r_map;
  for (const struct link_map *map = nearest; map; map = map->l_next)
    if (map->l_addr <= (uintptr_t)address && (nearest->l_addr > (uintptr_t)address || map->l_addr > nearest->l_addr))
      nearest = map;
  return nearest;
}

static bool goes_by(const struct link_map *map, const char *name) {
  const char *file = map->l_name, *strings = dynamic_address(map, DT_STRTAB);
  for (const char *c = file; *c; c++)
    if (*c == '/') file = c + 1;
  uintptr_t soname = dynamic_value(map, DT_SONAME);
  return same_string(file, name) || same_string(map->l_name, name) || (soname && same_string(strings + soname, name));
}

static bool needs(const struct link_map *map, const struct link_map *other) {
  const char *strings = dynamic_address(map, DT_STRTAB);
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && goes_by(other, strings + entry->d_un.d_val)) return true;
  return false;
}

/* The module for whose sake this one was loaded. The loader lists each after the first that needs it. */
static const struct link_map *root_of(const struct link_map *map) {
  for (const struct link_map *earlier = map->l_prev; earlier; earlier = earlier->l_prev)
    if (needs(earlier, map)) map = earlier;
  return map;
}

/* Preloaded libraries are listed before those that the program needs, and opened ones after. */
bool binding_came_with_program(const struct link_map *map) {
  for (map = root_of(map); map; map = map->l_next)
    if (needs(_r_debug.r_map, map)) return true;
  return false;
}

/* Searches as the loader does: breadth first through what the root needs. */
static const struct link_map *runtime_needed_by(const struct link_map *root) {
  const struct link_map *group[MAX_GROUP] = {root};
  for (size_t at = 0, count = 1; at < count; at++) {
    const char *strings = dynamic_address(group[at], DT_STRTAB);
    for (const ElfW(Dyn) *entry = group[at]->l_ld; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag != DT_NEEDED) continue;
      const struct link_map *map = _r_debug.r_map;
      while (map && !goes_by(map, strings + entry->d_un.d_val)) map = map->l_next;
      if (map && is_runtime(map)) return map;
      size_t seen = 0;
      while (seen < count && group[seen] != map) seen++;
      if (map && seen == count && count < MAX_GROUP) group[count++] = map;
    }
  }
  return NULL;
}

/* What a module's references to OpenMP functions are bound to. */
struct imports {
  bool wrapped, unbound;
  const struct link_map *runtime;
};

static void read_imports(const struct link_map *map, long table_tag, long size_tag, struct imports *imports) {
  const ElfW(Rela) *relocations = dynamic_address(map, table_tag);
  const ElfW(Sym) *symbols = dynamic_address(map, DT_SYMTAB);
  const char *strings = dynamic_address(map, DT_STRTAB);
  for (size_t i = 0, count = dynamic_value(map, size_tag) / sizeof *relocations; i < count; i++) {
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    const char *name = strings + symbol->st_name;
    if (symbol->st_shndx != SHN_UNDEF || !(after_prefix(name, "GOMP_") || after_prefix(name, "omp_"))) continue;
    const void *target = *(const void *const *)(map->l_addr + relocations[i].r_offset);
    const struct link_map *owner = binding_module_at(target);
    if (in_probe((uintptr_t)target)) imports->wrapped = true;
    else if (owner == map) imports->unbound = true;
    else if (!imports->runtime && is_runtime(owner)) imports->runtime = owner;
  }
}

static const struct link_map *global_runtime(void) {
  int saved = errno;
  const void *function = dlsym(RTLD_DEFAULT, "GOMP_single_start");
  if (!function) dlerror();
  errno = saved;
  return function ? binding_module_at(function) : NULL;
}

static bool precedes(const struct link_map *map, const struct link_map *other) {
  while (map && map != other) map = map->l_next;
  return map;
}

const struct link_map *binding_runtime_of(const struct link_map *module, bool may_lock) {
  if (is_runtime(module)) return module;
  struct imports imports = {0};
  read_imports(module, DT_JMPREL, DT_PLTRELSZ, &imports);
  read_imports(module, DT_RELA, DT_RELASZ, &imports);
  if (!imports.wrapped) return NULL;
  if (imports.runtime) return imports.runtime;
  const struct link_map *first = binding_first_runtime();
  if (!first || !runtime_from(first->l_next)) return first;
  const struct link_map *global = may_lock ? global_runtime() : NULL;
  if (global && (imports.unbound || precedes(global, module))) return global;
  const struct link_map *needed = runtime_needed_by(root_of(module));
  return needed ? needed : runtime_needed_by(module);
}

#endif
