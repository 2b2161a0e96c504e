/* A program that takes libgomp's functions from dlsym, as a JIT compiler does, calls them past the wrappers. That shows
 * when the runtime creates a thread while the caller is in no region that the probe knows. */
#include "binding.h"
#include "core/loading.h"
#include "core/notice.h"
#include "core/slot.h"
#include "member.h"
#include <pthread.h>

#ifndef HOLDUP_STATIC

static int create_thread_for_runtime(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                                     void *argument) {
  static bool reported;
  if (!member.team && !__atomic_exchange_n(&reported, true, __ATOMIC_RELAXED))
    give_up("it starts OpenMP regions past holdup, as through dlsym, so their waits look like work; "
            "link that code to libgomp, or use LLVM's libomp");
  const void *next = NULL;
  for (const struct link_map *map = loaded_objects(); !next; map = map->l_next)
    next = exported_address(map, "pthread_create", NULL);
  return ((__typeof__(&pthread_create))next)(thread, attributes, routine, argument);
}

static void watch_runtimes(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next)
    if (map != loaded_objects() && is_gomp_runtime(map) && !own_symbol(map, "__kmpc_fork_call"))
      redirect_calls(map, "pthread_create", create_thread_for_runtime);
}
ON_LOAD(LOAD_REFERENCES, watch_runtimes);

#endif
