#include "real.h"
#include "arch.h"
#include "dynamic.h"
#include "module.h"
#include "text.h"
#include <errno.h>
#include <sys/auxv.h>

enum { VERSION_HIDDEN = 0x8000, BASE_VERSION = 1 };

struct symbols {
  const uint32_t *gnu_hash, *hash;
  const ElfW(Sym) * table;
  const char *strings;
  const ElfW(Half) * versions;
  const ElfW(Verdef) * definitions;
};

static struct symbols symbols_of(const struct link_map *map) {
  struct symbols found = {0};
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    const void *address = dynamic_pointer(map->l_addr, entry->d_un.d_ptr);
    switch (entry->d_tag) {
    case DT_GNU_HASH: found.gnu_hash = address; break;
    case DT_HASH: found.hash = address; break;
    case DT_SYMTAB: found.table = address; break;
    case DT_STRTAB: found.strings = address; break;
    case DT_VERSYM: found.versions = address; break;
    case DT_VERDEF: found.definitions = address; break;
    default: break;
    }
  }
  return found;
}

static bool has_version(const struct symbols *in, uint32_t index, const char *version) {
  ElfW(Half) number = in->versions ? in->versions[index] : BASE_VERSION;
  if (!version || number <= BASE_VERSION) return !(number & VERSION_HIDDEN);
  for (const ElfW(Verdef) *definition = in->definitions; definition;) {
    const char *bytes = (const char *)definition;
    if (definition->vd_ndx == (number & ~VERSION_HIDDEN))
      return same_string(in->strings + ((const ElfW(Verdaux) *)(bytes + definition->vd_aux))->vda_name, version);
    definition = definition->vd_next ? (const void *)(bytes + definition->vd_next) : NULL;
  }
  return false;
}

static bool matches(const struct symbols *in, uint32_t index, const char *name, const char *version) {
  const ElfW(Sym) *symbol = &in->table[index];
  return symbol->st_shndx != SHN_UNDEF && same_string(in->strings + symbol->st_name, name) &&
         has_version(in, index, version);
}

/* Returns the symbol's index, or 0. */
static uint32_t search(const struct symbols *in, const char *name, const char *version) {
  if (!in->table || !in->strings) return 0;
  if (!in->gnu_hash) {
    for (uint32_t index = 1; in->hash && index < in->hash[1]; index++)
      if (matches(in, index, name, version)) return index;
    return 0;
  }
  uint32_t hash = 5381, bucket_count = in->gnu_hash[0], first_hashed = in->gnu_hash[1];
  for (const char *c = name; *c; c++) hash = hash * 33 + (unsigned char)*c;
  const uint32_t *buckets = in->gnu_hash + 4 + in->gnu_hash[2] * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
  for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
    uint32_t chained = buckets[bucket_count + index - first_hashed];
    if ((chained | 1) == (hash | 1) && matches(in, index, name, version)) return index;
    if (chained & 1) break;
  }
  return 0;
}

void *find_symbol(const struct link_map *first, const char *name, const char *version) {
  for (const struct link_map *map = first; map; map = map->l_next) {
    struct symbols in = symbols_of(map);
    uint32_t index = search(&in, name, version);
    if (!index || !in.table) continue;
    void *address = unwrapped((void *)(map->l_addr + in.table[index].st_value));
    return ELF64_ST_TYPE(in.table[index].st_info) == STT_GNU_IFUNC ? run_resolver(address) : address;
  }
  return NULL;
}

const ElfW(Sym) * exported_symbol(const struct link_map *map, const char *name, const char *version) {
  struct symbols in = symbols_of(map);
  uint32_t index = search(&in, name, version);
  return index && in.table ? &in.table[index] : NULL;
}

const void *exported_address(const struct link_map *map, const char *name, const char *version) {
  const ElfW(Sym) *symbol = exported_symbol(map, name, version);
  return symbol ? (const void *)(map->l_addr + symbol->st_value) : NULL;
}

size_t own_symbol_size(const struct link_map *map, const char *name) {
  struct symbols in = symbols_of(map);
  uint32_t index = search(&in, name, NULL);
  return index && in.table ? in.table[index].st_size : 0;
}

#ifdef HOLDUP_STATIC

const struct link_map *loaded_objects(void) {
  static struct link_map vdso = {.l_name = "linux-vdso.so.1"};
  if (vdso.l_ld) return &vdso;
  const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
  if (!header) return NULL;
  struct module module = module_at(header);
  const ElfW(Phdr) *dynamic = module_segment(&module, PT_DYNAMIC);
  vdso.l_addr = module.bias;
  vdso.l_ld = dynamic ? (void *)(module.bias + dynamic->p_vaddr) : NULL;
  return &vdso;
}

const struct link_map *probe_link_map(void) { return NULL; }

static const struct link_map *objects_after_probe(void) { return NULL; }

#else

const struct link_map *loaded_objects(void) { return _r_debug.r_map; }

const struct link_map *probe_link_map(void) {
  const struct link_map *map = _r_debug.r_map;
  while (map && map->l_ld != _DYNAMIC) map = map->l_next;
  return map;
}

static const struct link_map *objects_after_probe(void) {
  const struct link_map *probe = probe_link_map();
  return probe ? probe->l_next : _r_debug.r_map;
}

#endif

static long absent(void) {
  errno = ENOSYS;
  return -1;
}

void *real_resolve(struct real *real) {
  void *address = hooked_function(real->name);
  if (!address) address = find_symbol(objects_after_probe(), real->name, real->version);
  if (!address) return absent;
  POKE(real->address, address);
  return address;
}
