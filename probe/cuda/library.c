#include "library.h"
#include "core/dynamic.h"
#include "core/loader.h"
#include "core/slot.h"
#include "core/system.h"
#include "pthread/own.h"
#include "python/interpreter.h"
#include "rivals.h"
#include "search.h"
#include <dlfcn.h>

#ifndef HOLDUP_STATIC

struct cupti cupti;
struct driver driver;

static const struct link_map *loaded_with(const char *symbol) {
  const struct link_map *map = loaded_objects();
  while (map && !own_symbol(map, symbol)) map = map->l_next;
  return map;
}

static const struct link_map *loaded_driver(void) {
  const struct link_map *map = loaded_objects();
  while (map && !goes_by(map, "libcuda.so.1")) map = map->l_next;
  return map;
}

/* The loader gives whoever asks for a name the library that has that name already. A framework that is imported later
 * would thus get this copy in place of its own, newer one, and fail to load. Without a name it is used again only if
 * the framework's search ends at this very file. */
static void hide_name(const struct link_map *map) {
  for (ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_SONAME) slot_store(&entry->d_un.d_val, entry->d_un.d_val + 1);
}

/* Returns NULL if the file is of no use, as when it is for another architecture. */
static const struct link_map *load(const char *path, int flags) {
  struct link_map *map = NULL;
  void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | flags);
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map)) (void)dlerror(); /* The program must not find it there. */
  return map;
}

/* One from the Python packages keeps its name. It is the framework's own, and PyTorch may open it by its path first, so
 * that the loader then finds it by name. */
static const struct link_map *load_own_copy(const char *path) {
  const struct link_map *map = load(path, 0);
  if (map && !contains(path, "-packages/")) hide_name(map);
  return map;
}

static struct address_range libraries[8];

static void note_libraries(void) {
  size_t count = 0;
  for (const struct link_map *map = loaded_objects(); map && count < COUNT(libraries); map = map->l_next)
    if (contains(map->l_name, DRIVER_FILE) || contains(map->l_name, "libcudart") || contains(map->l_name, "libcupti"))
      libraries[count++] = (struct address_range){map->l_addr, (uintptr_t)map->l_ld - map->l_addr};
}

bool cuda_in_library(const void *address) {
  for (size_t i = 0; i < COUNT(libraries); i++)
    if (in_range(libraries[i], (uintptr_t)address)) return true;
  return false;
}

const char *cupti_open(void) {
  const struct link_map *cuda = loaded_driver(), *library = loaded_with(IN_EVERY_CUPTI);
  if (library) load(library->l_name, RTLD_NOLOAD); /* It must stay, even if the program closes it. */
  else library = cupti_search(cuda, load_own_copy);
  if (!library && cupti_named())
    return "the file that " CUPTI_VARIABLE " names cannot be loaded; give the path of a libcupti.so, or unset it";
  if (!library)
    return "NVIDIA's CUPTI library was not found; install the CUDA toolkit's, or conda-forge's cuda-cupti, or pip's "
           "nvidia-cuda-cupti-cu12 (nvidia-cuda-cupti for CUDA 13), or give its path in " CUPTI_VARIABLE;
  cupti.path = library->l_name;
  note_libraries();
  rivals_watch(library);
  /* One that is linked into a framework shares its file with the framework's threads. */
  if (contains(library->l_name, "libcupti")) POKE(own_library, library);

#define FIND_IN_DRIVER(member, name, ...) driver.member = cuda ? own_symbol(cuda, #name) : NULL;
#define FIND(member, name, ...) cupti.member = rivals_real(own_symbol(library, #name));
#define IS_MISSING(member, ...) !cupti.member ||
  DRIVER_FUNCTIONS(FIND_IN_DRIVER)
  CUPTI_FUNCTIONS(FIND)
  NEWER_CUPTI_FUNCTIONS(FIND)
  if (CUPTI_FUNCTIONS(IS_MISSING) false) return "CUPTI lacks some of its functions; install that of CUDA 11, 12 or 13";
  return NULL;
}

#endif
