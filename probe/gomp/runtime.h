/* Finds the OpenMP runtime that a call was meant for. A process may hold several, each with its own teams. */
#pragma once
#include "core/real.h"

enum gomp_function {
#define FUNCTION(name, version) ID_##name,
#include "functions.def"
#define LOCK(set, unset, test) ID_##set, ID_##unset, ID_##test, ID_old_##set, ID_old_##unset, ID_old_##test,
#include "locks.def"
  GOMP_FUNCTION_COUNT
};

/* The locks of which each runtime has one. */
enum own_lock { OWN_CRITICAL, OWN_ATOMIC, OWN_LOCK_COUNT };

struct runtime {
  bool has_ompt; /* It is LLVM's or Intel's, which reports for itself. */
  void *functions[GOMP_FUNCTION_COUNT];
  const struct link_map *map; /* where the search for its functions starts */
  const void *identity;
  struct runtime *next;
  struct runtime *held_before[OWN_LOCK_COUNT]; /* guarded by those locks */
};

/* Every argument and result travels in an integer register or a stack word. */
typedef long (*gomp_function)(long, ...);

/* The runtime that came with the program, if one did, as long as it serves every module. */
extern HIDDEN struct runtime *initial_runtime;

struct runtime *runtime_search(const void *caller);
void *runtime_resolve(struct runtime *runtime, enum gomp_function id);

/* `caller` is any address in the calling module. */
static inline struct runtime *runtime_of(const void *caller) {
  struct runtime *runtime = __atomic_load_n(&initial_runtime, __ATOMIC_ACQUIRE);
  return likely(runtime) ? runtime : runtime_search(caller);
}

/* The runtime to which the calling module's import of a function is bound. That must have been called already. */
struct runtime *runtime_bound_for(const void *caller, const char *import);

/* The runtime in a deep-bound library's own dependency. From then on, the initial one does not serve every module. */
struct runtime *runtime_of_deep_library(const struct link_map *dependency);

static inline gomp_function runtime_function(struct runtime *runtime, enum gomp_function id) {
  void *address = PEEK(runtime->functions[id]);
  return likely(address) ? address : runtime_resolve(runtime, id);
}

/* Exports wrap_NAME under no default version. So only code that was linked to libgomp finds it, and a
 * test for OpenMP by dlsym or a weak symbol stays truthful. */
#define EXPORT_GOMP(name, version) EXPORT_VERSION(wrap_##name, name, "@" version)
