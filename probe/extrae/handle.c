/* A program may take Extrae's functions from the library's own handle, as its Python module does with ctypes. dlsym
 * then looks past what was preloaded. So the library's symbol table is made to lead to the probe. */
#include "core/dynamic.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/slot.h"
#include "functions.h"

#ifndef HOLDUP_STATIC

static void take_over(const struct link_map *library) {
  ElfW(Sym) *symbols = (ElfW(Sym) *)dynamic_address(library, DT_SYMTAB);
  const char *names = dynamic_address(library, DT_STRTAB);
  for (size_t i = 1, count = symbols && names ? symbol_count(library) : 0; i < count; i++) {
    const char *name = names + symbols[i].st_name;
    if (symbols[i].st_shndx == SHN_UNDEF || !after_prefix(name, "Extrae_")) continue;
    const void *wrapper = own_symbol(probe_link_map(), name), *real = own_symbol(library, name);
    if (wrapper && real != wrapper && forward_past(wrapper, (void *)real))
      slot_store((uintptr_t *)&symbols[i].st_value, (uintptr_t)wrapper - library->l_addr);
  }
}

/* Only the first Extrae is taken over, since that is where the probe sends every call. */
static void take_over_first_extrae(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    if (map == probe_link_map() || !own_symbol(map, IN_EVERY_EXTRAE)) continue;
    const struct link_map *first = probe_link_map()->l_next;
    while (first && !own_symbol(first, IN_EVERY_EXTRAE)) first = first->l_next;
    if (map == first && marking_thread()) take_over(map);
  }
}
ON_LOAD(LOAD_REFERENCES, take_over_first_extrae);

#endif
