/* A C program, such as Python, has no operator new. Each of its plug-ins then gets the one from its own libraries,
 * which a preloaded wrapper would take from it: a block could meet another allocator's inlined delete. */
#include "withdraw.h"
#include "core/real.h"
#include "wrap/object.h"

void withdraw_absent_operators(const struct link_map *wrappers) {
  struct module module = module_at((const void *)wrappers->l_addr);
  struct object object = object_of(&(struct dl_phdr_info){.dlpi_addr = module.bias,
                                                          .dlpi_name = wrappers->l_name,
                                                          .dlpi_phdr = module.segments,
                                                          .dlpi_phnum = module.segment_count});
  for (size_t i = 1; i < object.symbol_count; i++) {
    ElfW(Sym) *symbol = &object.symbols[i];
    const char *name = object.strings + symbol->st_name;
    if (!after_prefix(name, "_Z") || find_symbol(wrappers->l_next, name, NULL)) continue;
    if (object_open(&object, &symbol->st_value)) POKE(symbol->st_value, 0); /* The loader passes over such a symbol. */
    if (object_open(&object, &symbol->st_shndx)) POKE(symbol->st_shndx, SHN_UNDEF);
  }
  object_close(&object);
}
