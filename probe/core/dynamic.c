#include "dynamic.h"
#include "arch.h"
#include "text.h"

static struct imports imports_in(const struct link_map *map, long table_tag, long size_tag, size_t skipped) {
  const ElfW(Rela) *table = dynamic_address(map, table_tag);
  size_t count = dynamic_value(map, size_tag) / sizeof *table;
  struct imports imports = {.symbols = dynamic_address(map, DT_SYMTAB), .names = dynamic_address(map, DT_STRTAB)};
  if (!table || !imports.symbols || !imports.names) return imports;
  imports.first = table + smaller(skipped, count);
  imports.end = table + count;
  return imports;
}

struct imports imported_calls(const struct link_map *map) {
  return imports_in(map, DT_JMPREL, DT_PLTRELSZ, 0);
}

/* The relative ones come first. They are the most, and have no symbol. */
struct imports imported_addresses(const struct link_map *map) {
  return imports_in(map, DT_RELA, DT_RELASZ, dynamic_value(map, DT_RELACOUNT));
}

static bool fills_slot(const ElfW(Rela) * relocation) {
  uint32_t type = ELF64_R_TYPE(relocation->r_info);
  return (type == RELOCATE_CALL || type == RELOCATE_SLOT || type == RELOCATE_WORD) && !relocation->r_addend &&
         relocation->r_offset % sizeof(uintptr_t) == 0;
}

bool next_import(struct import *import) {
  struct imports *rest = &import->rest;
  for (;;) {
    while (rest->first == rest->end) {
      if (import->tables_begun == 2) return false;
      *rest = import->tables_begun ? imported_calls(import->map) : imported_addresses(import->map);
      import->tables_begun++;
    }
    const ElfW(Rela) *relocation = rest->first++;
    if (!fills_slot(relocation)) continue;
    import->slot = (uintptr_t *)(import->map->l_addr + relocation->r_offset);
    import->symbol = import_symbol(rest, relocation);
    import->name = import_name(rest, relocation);
    return true;
  }
}

const char *import_version(const struct import *import) {
  const ElfW(Half) *numbers = dynamic_address(import->map, DT_VERSYM);
  const ElfW(Verneed) *file = numbers ? dynamic_address(import->map, DT_VERNEED) : NULL;
  for (; file; file = file->vn_next ? (const void *)((const char *)file + file->vn_next) : NULL) {
    const ElfW(Vernaux) *version = (const void *)((const char *)file + file->vn_aux);
    for (size_t i = 0; i < file->vn_cnt; i++, version = (const void *)((const char *)version + version->vna_next))
      if (version->vna_other == numbers[import->symbol - import->rest.symbols])
        return import->rest.names + version->vna_name;
  }
  return NULL;
}

uintptr_t *import_slot(const struct link_map *map, const char *name) {
  for (struct import import = {.map = map}; next_import(&import);)
    if (same_string(import.name, name)) return import.slot;
  return NULL;
}

static size_t count_hashed(const uint32_t *table) {
  uint32_t bucket_count = table[0], first = table[1], last = 0;
  const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
  for (uint32_t i = 0; i < bucket_count; i++) last = larger(last, buckets[i]);
  if (last < first) return first;
  while (!(buckets[bucket_count + last - first] & 1)) last++;
  return last + 1;
}

size_t symbol_count(const struct link_map *map) {
  const uint32_t *gnu_table = dynamic_address(map, DT_GNU_HASH), *table = dynamic_address(map, DT_HASH);
  if (gnu_table) return count_hashed(gnu_table);
  return table ? table[1] : 0;
}
