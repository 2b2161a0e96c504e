#include "object.h"
#include "core/dynamic.h"
#include "core/system.h"

struct object object_of(const struct dl_phdr_info *info) {
  struct object object = {loaded_module(info), .path = info->dlpi_name};
  const ElfW(Phdr) *dynamic = module_segment(&object.module, PT_DYNAMIC);
  uintptr_t bias = info->dlpi_addr, soname = 0;
  for (const ElfW(Dyn) *entry = dynamic ? (void *)(bias + dynamic->p_vaddr) : NULL; entry && entry->d_tag; entry++) {
    uintptr_t value = entry->d_un.d_ptr;
    void *address = dynamic_pointer(bias, value);
    switch (entry->d_tag) {
    case DT_SYMTAB: object.symbols = address; break;
    case DT_STRTAB: object.strings = address; break;
    case DT_SONAME: soname = value; break;
    case DT_JMPREL: object.calls.entries = address; break;
    case DT_PLTRELSZ: object.calls.size = value; break;
    case DT_RELA: object.data.entries = address; break;
    case DT_RELASZ: object.data.size = value; break;
    default: break;
    }
  }
  if (dynamic)
    object.symbol_count = symbol_count(&(struct link_map){.l_addr = bias, .l_ld = (void *)(bias + dynamic->p_vaddr)});
  object.names = (struct library_names){object.path, soname && object.strings ? object.strings + soname : NULL};
  for (const char *at = object.path; *at; at++)
    if (*at == '/') object.names.file = at + 1;
  return object;
}

bool object_open(struct object *object, const void *address) {
  uintptr_t page = page_below((uintptr_t)address);
  if (page == object->open_page) return true;
  object_close(object);
  object->protection = module_protection(&object->module, (uintptr_t)address);
  if (object->protection & PROT_WRITE) return true;
  if (!object->protection || KERNEL(mprotect, page, PAGE, object->protection | PROT_WRITE)) return false;
  object->open_page = page;
  return true;
}

void object_close(struct object *object) {
  if (object->open_page) KERNEL(mprotect, object->open_page, PAGE, object->protection);
  object->open_page = 0;
}
