/* Changes the slots in which the loader keeps the addresses of an object's imports. That reaches calls which
 * preloading cannot, and leaves every other object's calls alone. */
#pragma once
#include "module.h"

static inline struct module loaded_module(const struct dl_phdr_info *info) {
  return (struct module){.bias = info->dlpi_addr, .segments = info->dlpi_phdr, .segment_count = info->dlpi_phnum};
}

/* What the loader has made of the page of an address: PROT_NONE if it is not the module's. */
int module_protection(const struct module *module, uintptr_t address);

/* Stores in a slot, which may be read-only by now. Returns false if the system forbids that. */
bool slot_store(uintptr_t *slot, uintptr_t value);

/* Makes an object's own calls of a function go to `target`. Returns whether it makes any, and they now do. */
bool redirect_calls(const struct link_map *map, const char *name, const void *target);
