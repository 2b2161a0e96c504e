#include "slot.h"
#include "dynamic.h"
#include "real.h"
#include "system.h"

int module_protection(const struct module *module, uintptr_t address) {
  int protection = PROT_NONE;
  for (size_t i = 0; i < module->segment_count; i++) {
    const ElfW(Phdr) *segment = &module->segments[i];
    uintptr_t start = module->bias + segment->p_vaddr, end = start + segment->p_memsz;
    /* The loader protects only the pages that end within this one. */
    if (segment->p_type == PT_GNU_RELRO && address >= page_below(start) && address < page_below(end)) return PROT_READ;
    if (segment->p_type == PT_LOAD && address >= start && address < end)
      protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
  }
  return protection;
}

/* Ends the walk with the slot's protection, at the object that has it. */
static int find_protection(struct dl_phdr_info *info, size_t size, void *slot) {
  (void)size;
  struct module module = loaded_module(info);
  return module_protection(&module, (uintptr_t)slot);
}

bool slot_store(uintptr_t *slot, uintptr_t value) {
  int protection = REAL(dl_iterate_phdr)(find_protection, slot);
  uintptr_t page = page_below((uintptr_t)slot);
  bool read_only = !(protection & PROT_WRITE);
  if (!protection || (read_only && KERNEL(mprotect, page, PAGE, protection | PROT_WRITE))) return false;
  POKE(*slot, value);
  if (read_only) KERNEL(mprotect, page, PAGE, protection);
  return true;
}

bool redirect_calls(const struct link_map *map, const char *name, const void *target) {
  bool redirected = false;
  for (struct import import = {.map = map}; next_import(&import);)
    if (same_string(import.name, name)) redirected |= slot_store(import.slot, (uintptr_t)target);
  return redirected;
}
