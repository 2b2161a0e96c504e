/* Reads a loaded module's program headers. */
#include "module.h"

const ElfW(Phdr) * module_segment(const struct module *module, uint32_t type) {
  for (size_t i = 0; i < module->segment_count; i++)
    if (module->segments[i].p_type == type) return &module->segments[i];
  return NULL;
}

struct module module_at(const ElfW(Ehdr) * header) {
  struct module module = {0, (const void *)((const char *)header + header->e_phoff), header->e_phnum, NULL};
  const ElfW(Phdr) *first = module_segment(&module, PT_LOAD);
  if (first) module.bias = (uintptr_t)header - (first->p_vaddr - first->p_offset);
  return module;
}

uintptr_t module_readable_end(const struct module *module, uintptr_t address) {
  for (size_t i = 0; i < module->segment_count; i++) {
    const ElfW(Phdr) *segment = &module->segments[i];
    uintptr_t start = module->bias + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && address - start < segment->p_memsz)
      return start + segment->p_memsz;
  }
  return 0;
}

static bool is_named(const ElfW(Nhdr) * note, const char *name) {
  const char *own = (const char *)(note + 1);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the note lies in a readable segment.
  for (size_t i = 0; i < note->n_namesz && own[i] == name[i]; i++)
    if (!name[i]) return true;
  return false;
}

struct text module_note(const struct module *module, const char *name, uint32_t type) {
  for (size_t i = 0; i < module->segment_count; i++) {
    const ElfW(Phdr) *segment = &module->segments[i];
    if (segment->p_type != PT_NOTE) continue;
    uintptr_t at = module->bias + segment->p_vaddr, align = segment->p_align == 8 ? 8 : 4;
    uintptr_t end = smaller(at + segment->p_memsz, module_readable_end(module, at));
    while (at + sizeof(ElfW(Nhdr)) <= end) {
      const ElfW(Nhdr) *note = (const void *)at;
      uintptr_t content = round_up(at + sizeof *note + note->n_namesz, align);
      if ((at = round_up(content + note->n_descsz, align)) > end) break;
      if (note->n_type == type && is_named(note, name))
        return (struct text){(const char *)content, smaller(note->n_descsz, 64)};
    }
  }
  return (struct text){0};
}
