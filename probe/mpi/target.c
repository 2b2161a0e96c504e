/* Where a call would go without the probe. For a library that came with the program, that is settled at the
 * first call. One that was opened later may share the process with another, as when one Python module brings
 * a serial stand-in and another a real MPI, and then it depends on the caller. */
#include "function.h"
#include "library.h"

#ifdef HOLDUP_STATIC

struct mpi_target mpi_target_of(uint32_t entry, const void *site) {
  (void)entry, (void)site;
  return (struct mpi_target){0};
}

#else

#include "binding.h"
#include "core/image.h"
#include "core/loader.h"
#include "core/module.h"
#include <dlfcn.h>
#include <errno.h>

enum { CACHED_TARGETS = 1024 };
static const uint64_t foreign_bit = 1ULL << 63;

/* The key is stored mixed with the target, so an entry that two threads tore matches no key. */
static struct { uint64_t check, target; } cache[CACHED_TARGETS];

static const struct link_map *next_definer(const struct link_map *after, const char *name) {
  const struct link_map *map = after->l_next;
  while (map && !own_symbol(map, name)) map = map->l_next;
  return map;
}

static const struct link_map *definer_needed_by(const struct link_map *caller, const char *name) {
  int saved = errno;
  void *handle = *caller->l_name ? REAL(dlopen)(caller->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  const void *function = handle ? REAL(dlsym)(handle, name) : NULL;
  if (handle) REAL(dlclose)(handle);
  REAL(dlerror)();
  errno = saved;
  if (in_probe((uintptr_t)unwrapped((void *)function))) return mpi_redirected_library;
  return function ? object_at(function) : NULL;
}

static NOINLINE uint64_t find_target(uint32_t entry, const void *site) {
  char name[MPI_NAME_SIZE];
  mpi_spell(entry, name);
  const struct link_map *owner = next_definer(probe_link_map(), name);
  if (!owner) return 0;
  if (came_with_program(owner)) {
    const void *function = mpi_own_function(owner, name);
    __atomic_store_n(&mpi_functions[entry].real, (void *)function, __ATOMIC_RELEASE);
    return (uintptr_t)function;
  }
  bool several = next_definer(owner, name);
  const struct link_map *needed = several ? definer_needed_by(object_at(site), name) : NULL;
  if (needed) owner = needed;
  while (!needed && !mpi_is_library(owner) && next_definer(owner, name)) owner = next_definer(owner, name);
  bool foreign = mpi.library ? owner != mpi.library : several && !mpi_is_library(owner);
  return (uintptr_t)mpi_own_function(owner, name) | (foreign ? foreign_bit : 0);
}

struct mpi_target mpi_target_of(uint32_t entry, const void *site) {
  uint64_t key =
      hash_with(hash_with(PEEK(image.generation) << 48 ^ (uintptr_t)PEEK(mpi.library), (uintptr_t)site), entry);
  uint64_t target = PEEK(cache[key % CACHED_TARGETS].target);
  if ((PEEK(cache[key % CACHED_TARGETS].check) ^ target) != key && (target = find_target(entry, site))) {
    POKE(cache[key % CACHED_TARGETS].target, target);
    POKE(cache[key % CACHED_TARGETS].check, key ^ target);
  }
  return (struct mpi_target){(void *)(target & ~foreign_bit), target & foreign_bit};
}

#endif
