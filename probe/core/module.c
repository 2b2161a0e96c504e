#include "module.h"
#include "clock.h"
#include "define.h"
#include "emit_gen.h"
#include "module_file.h"
#include "real.h"
#include "system.h"
#include <dlfcn.h>
#include <linux/limits.h>
#include <sys/auxv.h>

/* glibc 2.35's struct dl_find_object, which older headers lack. */
struct found_object {
  uint64_t flags;
  uintptr_t start, end;
  const struct link_map *map;
  uint64_t rest[8];
};

static int (*find_object)(uintptr_t address, struct found_object *found);
static struct module program;
static char program_path[PATH_MAX];

#ifdef HOLDUP_STATIC
extern HIDDEN const char probe_text_start[], probe_text_end[];
extern HIDDEN const ElfW(Ehdr) __ehdr_start;

struct module program_module(void) {
  return module_at(&__ehdr_start);
}
#else
extern HIDDEN const char __ehdr_start[], _etext[];
static const char *const probe_text_start = __ehdr_start, *const probe_text_end = _etext;

struct module program_module(void) {
  return (struct module){loaded_objects()->l_addr, (const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM), NULL};
}
#endif

bool in_probe(uintptr_t pc) {
  return pc - (uintptr_t)probe_text_start < (uintptr_t)(probe_text_end - probe_text_start);
}

const char *executable_path(void) { return program_path; }

/* Ends the path that a link in /proc gave, before the mark that the kernel adds to that of a deleted file. */
static const char *end_path(char *path, size_t size) {
  static const char mark[] = " (deleted)";
  const size_t mark_size = sizeof mark - 1;
  path[size] = 0;
  if (size > mark_size && same_string(path + size - mark_size, mark)) path[size - mark_size] = 0;
  return path;
}

void modules_start(void) {
#ifndef WITHOUT_DL_FIND_OBJECT /* lets tests take the path of older systems */
  find_object = find_symbol(loaded_objects(), "_dl_find_object", NULL);
#endif
  program = program_module();
  program.name = program_path;
  long size = KERNEL(readlinkat, AT_FDCWD, "/proc/self/exe", program_path, sizeof program_path - 1);
  if (!failed(size)) end_path(program_path, size);
}

static bool read_headers(const struct link_map *map, uintptr_t start, struct module *module) {
  const ElfW(Ehdr) *header = (const void *)start;
  if (!start || start % PAGE || !word_is_readable(start) || !after_prefix((const char *)header->e_ident, ELFMAG) ||
      header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > PAGE)
    return false;
  *module = (struct module){map->l_addr, (const void *)(start + header->e_phoff), header->e_phnum, map->l_name};
  const ElfW(Phdr) *dynamic = module_segment(module, PT_DYNAMIC);
  return dynamic && map->l_addr + dynamic->p_vaddr == (uintptr_t)map->l_ld;
}

const char *module_path(const struct module *module, char *buffer) {
  const ElfW(Phdr) *first = module_segment(module, PT_LOAD);
  if (*module->name == '/' || !contains(module->name, "/") || !first) return module->name;
  /* The kernel knows the file's whole path, even if it was opened by a relative one. */
  uintptr_t low = module->bias + first->p_vaddr;
  struct builder link = builder_on(buffer, PATH_MAX);
  append(&link, "/proc/self/map_files/");
  append_number(&link, page_below(low), 16);
  append(&link, "-");
  append_number(&link, page_above(low + first->p_filesz), 16);
  long size = KERNEL(readlinkat, AT_FDCWD, buffer, buffer, PATH_MAX - 1);
  return failed(size) ? module->name : end_path(buffer, size);
}

static NOINLINE void define_module(struct thread *thread, const struct module *module) {
  uint64_t hash = hash_with(definition_hash('m'), (uintptr_t)module->segments);
  if (!thread || definition_find(hash)) return;
  uintptr_t low = UINTPTR_MAX, high = 0;
  for (size_t i = 0; i < module->segment_count; i++) {
    const ElfW(Phdr) *segment = &module->segments[i];
    if (segment->p_type != PT_LOAD) continue;
    low = smaller(low, module->bias + segment->p_vaddr);
    high = larger(high, module->bias + segment->p_vaddr + segment->p_memsz);
  }
  char *buffer = *module->name != '/' ? allocate_pages(PATH_MAX) : NULL;
  struct text path = text_of(buffer ? module_path(module, buffer) : module->name);
  uint32_t id = definition_new_id();
  struct text build_id = module_note(module, "GNU", NT_GNU_BUILD_ID);
  struct file_version version = module_file_version(module, path.bytes);
  emit_module(&thread->definitions, ticks_now(), id, low, high, module->bias, path, build_id, version.size,
              version.modified_nanos);
  definition_remember(hash, id);
  if (buffer) KERNEL(munmap, buffer, PATH_MAX);
}

static enum module_search use(struct thread *thread, const struct link_map *map, uintptr_t start, uintptr_t address,
                              struct module *module) {
  if (!map || !(read_headers(map, map->l_addr, module) || read_headers(map, start, module)) ||
      !module_readable_end(module, address))
    return MODULE_NONE;
  define_module(thread, module);
  return MODULE_FOUND;
}

#ifdef HOLDUP_STATIC

static enum module_search find_library(struct thread *thread, uintptr_t address, struct module *module) {
  return use(thread, loaded_objects(), 0, address, module);
}

#else

static int walkers, unloaders;

/* Before glibc 2.35 there is only the loader's list, which is safe to walk unless it is changing. */
static enum module_search walk(struct thread *thread, uintptr_t address, struct module *module) {
  enum module_search result = MODULE_UNSURE;
  __atomic_add_fetch(&walkers, 1, __ATOMIC_SEQ_CST);
  if (!__atomic_load_n(&unloaders, __ATOMIC_SEQ_CST) && _r_debug.r_state == RT_CONSISTENT) {
    const struct link_map *nearest = NULL;
    for (const struct link_map *map = _r_debug.r_map->l_next; map; map = map->l_next)
      if (map->l_addr <= address && (!nearest || map->l_addr > nearest->l_addr)) nearest = map;
    result = use(thread, nearest, 0, address, module);
  }
  __atomic_sub_fetch(&walkers, 1, __ATOMIC_RELEASE);
  return result;
}

static enum module_search find_library(struct thread *thread, uintptr_t address, struct module *module) {
  if (!find_object) return walk(thread, address, module);
  struct found_object found;
  return find_object(address, &found) ? MODULE_NONE : use(thread, found.map, found.start, address, module);
}

EXPORT int dlclose(void *handle) {
  __atomic_add_fetch(&unloaders, 1, __ATOMIC_SEQ_CST);
  /* Bounded, since a walker may have been left behind by a fork. */
  for (int i = 0; i < 100000 && __atomic_load_n(&walkers, __ATOMIC_SEQ_CST); i++) KERNEL(sched_yield, 0);
  int result = REAL(dlclose)(handle);
  __atomic_add_fetch(&image.generation, 1, __ATOMIC_SEQ_CST);
  __atomic_sub_fetch(&unloaders, 1, __ATOMIC_RELEASE);
  return result;
}

#endif

enum module_search module_find(struct thread *thread, uintptr_t address, struct module *module) {
  if (!module_readable_end(&program, address)) return find_library(thread, address, module);
  *module = program;
  define_module(thread, module);
  return MODULE_FOUND;
}
