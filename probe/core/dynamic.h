/* A loaded object's dynamic section. */
#pragma once
#include "base.h"
#include <link.h>

/* The loader relocates only some entries, and none of the vDSO's. */
static inline void *dynamic_pointer(uintptr_t bias, uintptr_t value) {
  return (void *)(value < bias ? value + bias : value);
}

/* Returns 0 if there is no such entry. */
static inline uintptr_t dynamic_value(const struct link_map *map, long tag) {
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

static inline const void *dynamic_address(const struct link_map *map, long tag) {
  uintptr_t value = dynamic_value(map, tag);
  return value ? dynamic_pointer(map->l_addr, value) : NULL;
}

/* How many entries the symbol table has. Only its hash table says. */
size_t symbol_count(const struct link_map *map);

/* A table of relocations by symbol. It is empty unless it has all that it refers to. */
struct imports {
  const ElfW(Rela) * first, *end;
  const ElfW(Sym) * symbols;
  const char *names;
};

struct imports imported_calls(const struct link_map *map);
struct imports imported_addresses(const struct link_map *map);

static inline const ElfW(Sym) * import_symbol(const struct imports *imports, const ElfW(Rela) * import) {
  return &imports->symbols[ELF64_R_SYM(import->r_info)];
}

static inline const char *import_name(const struct imports *imports, const ElfW(Rela) * import) {
  return imports->names + import_symbol(imports, import)->st_name;
}

/* A slot that holds the address of a symbol. To visit all of an object's, set only `map` and call next_import. */
struct import {
  const struct link_map *map;
  uintptr_t *slot;
  const char *name;
  const ElfW(Sym) * symbol; /* it is not SHN_UNDEF if the object also defines the name */
  struct imports rest;
  int tables_begun;
};

/* Returns false after the last one. */
bool next_import(struct import *import);

/* The version that the object was linked to, or NULL. */
const char *import_version(const struct import *import);

/* The first slot for a name, or NULL. */
uintptr_t *import_slot(const struct link_map *map, const char *name);
