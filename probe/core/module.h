/* Finds the loaded file that an address belongs to, without a lock, and defines it on first use.
 * So the probe learns of new modules without wrapping dlopen, which would change whose RUNPATH applies. */
#pragma once
#include "text.h"
#include "thread.h"
#include <link.h>

struct module {
  uintptr_t bias;
  const ElfW(Phdr) * segments;
  size_t segment_count;
  const char *name; /* as it was loaded; set by module_find */
};

enum module_search { MODULE_FOUND, MODULE_NONE, MODULE_UNSURE };

void modules_start(void);
const char *executable_path(void);
bool in_probe(uintptr_t pc);

/* Without a thread, it defines nothing. */
enum module_search module_find(struct thread *thread, uintptr_t address, struct module *module);

/* The whole path of a module that was found. It may lie in `buffer`, which has PATH_MAX bytes. */
const char *module_path(const struct module *module, char *buffer);

/* The executable. It works before modules_start. */
struct module program_module(void);

/* The module whose ELF header is mapped at an address. */
struct module module_at(const ElfW(Ehdr) * header);

/* The content of a note, which is empty if there is none. */
struct text module_note(const struct module *module, const char *name, uint32_t type);

/* The first segment of a type, or NULL. */
const ElfW(Phdr) * module_segment(const struct module *module, uint32_t type);

/* The end of the readable segment that holds the address, or 0. */
uintptr_t module_readable_end(const struct module *module, uintptr_t address);
