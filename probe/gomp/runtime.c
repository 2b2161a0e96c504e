#include "runtime.h"
#include "core/runtime_code.h"

#ifdef HOLDUP_STATIC

static struct runtime linked;
struct runtime *initial_runtime;

struct runtime *runtime_search(const void *caller) {
  extern void __kmpc_fork_call(void) __attribute__((weak));
  (void)caller;
  POKE(linked.has_ompt, __kmpc_fork_call != NULL);
  __atomic_store_n(&initial_runtime, &linked, __ATOMIC_RELEASE);
  return &linked;
}

struct runtime *runtime_bound_for(const void *caller, const char *import) {
  return (void)import, runtime_of(caller);
}

static void *find_function(const struct runtime *runtime, enum gomp_function id) {
  (void)runtime;
  switch (id) {
#define FUNCTION(name, version)                                                                                        \
  case ID_##name:                                                                                                      \
    return LINKED_OR_NULL(name);
#include "functions.def"
#define FUNCTION(name, version)                                                                                        \
  case ID_##name:                                                                                                      \
    return LINKED_OR_NULL(name);
#define LOCK(set, unset, test) FUNCTION(set, NULL) FUNCTION(unset, NULL) FUNCTION(test, NULL)
#include "locks.def"
#undef FUNCTION
  default: return NULL;
  }
}

#else

#include "binding.h"
#include "core/dynamic.h"
#include "core/system.h"
#include "member.h"
#include "route.h"

static const struct {
  const char *name, *version;
} symbols[] = {
#define FUNCTION(name, version) {#name, version},
#include "functions.def"
#define LOCK_VERSION(set, unset, test, version) {#set, version}, {#unset, version}, {#test, version},
#define LOCK(set, unset, test) LOCK_VERSION(set, unset, test, "OMP_3.0") LOCK_VERSION(set, unset, test, "OMP_1.0")
#include "locks.def"
};

struct runtime *initial_runtime;

/* `unknown` and `linked` have no map, so they use the next definitions. The list's are never freed. */
static struct runtime unknown __attribute__((aligned(PAGE))), linked __attribute__((aligned(PAGE))), *runtimes;

static void *next_definition(enum gomp_function id) {
  struct real real = {NULL, symbols[id].name, symbols[id].version};
  real_resolve(&real);
  return real.address;
}

/* From an archive, by `holdup link`. */
static bool is_linked_in(void) {
  const void *function = next_definition(ID_GOMP_barrier);
  return function && object_at(function) == _r_debug.r_map;
}

static struct runtime *runtime_in(const struct link_map *map) {
  const void *identity = map ? own_symbol(map, "GOMP_barrier") : NULL;
  if (!identity) return &unknown;
  struct runtime *runtime = __atomic_load_n(&runtimes, __ATOMIC_ACQUIRE);
  for (; runtime; runtime = runtime->next)
    if (runtime->identity == identity && runtime->map == map) return runtime;
  runtime = allocate_pages(sizeof *runtime);
  if (!runtime) return &unknown;
  runtime->has_ompt = own_symbol(map, "__kmpc_fork_call");
  runtime->map = map, runtime->identity = identity, runtime->next = PEEK(runtimes);
  while (!__atomic_compare_exchange_n(&runtimes, &runtime->next, runtime, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    continue;
  return runtime;
}

/* An entry is one word, so that it needs no lock: a tag, and the number of the runtime's page. */
enum { CACHE_SIZE = 1 << 11, PAGE_NUMBER_BITS = 35 };
static const uint64_t page_number_mask = (1ULL << PAGE_NUMBER_BITS) - 1;
static uint64_t cache[CACHE_SIZE];

static struct runtime *cached(uint64_t hash) {
  uint64_t entry = __atomic_load_n(&cache[hash % CACHE_SIZE], __ATOMIC_ACQUIRE);
  return (entry ^ hash) <= page_number_mask ? (struct runtime *)((entry & page_number_mask) * PAGE) : NULL;
}

static struct runtime *remember(uint64_t hash, struct runtime *runtime) {
  uint64_t entry = (hash & ~page_number_mask) | (uintptr_t)runtime / PAGE;
  __atomic_store_n(&cache[hash % CACHE_SIZE], entry, __ATOMIC_RELEASE);
  return runtime;
}

static uint64_t key_of(uintptr_t value) { return hash_with(hash_with(1, PEEK(image.generation)), value); }

static bool has_deep_runtime;

struct runtime *runtime_of_deep_library(const struct link_map *dependency) {
  __atomic_store_n(&has_deep_runtime, true, __ATOMIC_SEQ_CST);
  __atomic_store_n(&initial_runtime, NULL, __ATOMIC_SEQ_CST);
  return runtime_in(dependency);
}

static NOINLINE struct runtime *runtime_of_module(const void *caller) {
  const struct link_map *first = binding_first_runtime();
  if (first && came_with_program(first)) {
    static struct runtime initial __attribute__((aligned(PAGE)));
    POKE(initial.has_ompt, own_symbol(first, "__kmpc_fork_call") != NULL);
    if (!PEEK(has_deep_runtime)) __atomic_store_n(&initial_runtime, &initial, __ATOMIC_SEQ_CST);
    /* Such a library may have come in between. */
    if (__atomic_load_n(&has_deep_runtime, __ATOMIC_SEQ_CST)) POKE(initial_runtime, NULL);
    return &initial;
  }
  const struct link_map *module = object_at(caller);
  uint64_t key = key_of((uintptr_t)module);
  struct runtime *runtime = cached(key);
  /* A team's master may be inside dlopen, holding the loader's lock. */
  if (!runtime) runtime = runtime_in(binding_runtime_of(module, !member.runtime));
  if (runtime == &unknown && module == _r_debug.r_map && is_linked_in()) runtime = &linked;
  /* A module that has not called the runtime yet may still do so. */
  return runtime == &unknown ? runtime : remember(key, runtime);
}

/* What the thread used last, while no module has been closed. */
static THREAD_LOCAL struct {
  struct runtime *runtime;
  uint64_t generation;
} recent;

/* For a tail call from a library that has no routes, because the probe never heard of its loading. It is the body's if
 * it returns to the probe, and otherwise most likely ends what the thread's last call began. */
static struct runtime *runtime_of_tail_call(const void *site) {
  if (member.runtime && in_probe((uintptr_t)site)) return member.runtime;
  if (recent.runtime && recent.generation == PEEK(image.generation)) return recent.runtime;
  return member.runtime ? member.runtime : runtime_in(binding_first_runtime());
}

struct runtime *runtime_search(const void *caller) {
  const struct route *route = route_taken;
  route_taken = NULL;
  if (route && route->runtime) return route->runtime;
  if (route) caller = route->slot;
  uint64_t key = key_of((uintptr_t)caller);
  struct runtime *runtime = cached(key);
  if (unlikely(!runtime)) runtime = remember(key, runtime_of_module(caller));
  if (unlikely(runtime == &unknown)) runtime = runtime_of_tail_call(caller);
  recent.runtime = runtime == &unknown ? NULL : runtime;
  recent.generation = PEEK(image.generation);
  return runtime;
}

static NOINLINE struct runtime *runtime_behind_import(const void *caller, const char *import) {
  const struct link_map *module = object_at(caller);
  const uintptr_t *slot = import_slot(module, import);
  return runtime_in(slot ? object_at(unwrapped((void *)*slot)) : module);
}

struct runtime *runtime_bound_for(const void *caller, const char *import) {
  uint64_t key = hash_with(key_of((uintptr_t)caller), (uintptr_t)import);
  struct runtime *runtime = cached(key);
  return likely(runtime) ? runtime : remember(key, runtime_behind_import(caller, import));
}

static void *find_function(const struct runtime *runtime, enum gomp_function id) {
  void *address = find_symbol(runtime->map, symbols[id].name, symbols[id].version);
  if (address) return address;
  address = next_definition(id);
  /* A function that is only called has no hook. A shared libgomp beside a linked one would answer for other teams. */
  bool from_another = id >= ID_omp_get_num_threads && id <= ID_omp_get_num_devices && is_linked_in() &&
                      object_at(address) != _r_debug.r_map;
  return from_another ? NULL : address;
}

#endif

/* Without a runtime, which only dlvsym can bring about, there is one thread and nothing to wait for. */
static long do_nothing(void) { return 0; }
static long run_alone(void (*body)(void *), void *data) { return body(data), 1; }

void *runtime_resolve(struct runtime *runtime, enum gomp_function id) {
  void *address = find_function(runtime, id);
  if (!address) return id < ID_GOMP_parallel_start ? (void *)run_alone : (void *)do_nothing;
  if (!runtime->has_ompt) runtime_code_add(address);
  POKE(runtime->functions[id], address);
  return address;
}
