/* Exporting wrappers, and finding the functions behind them. */
#pragma once
#include "base.h"
#include "hook.h"
#include <link.h>

#define EXPORT __attribute__((visibility("default")))

/* Where the program called the wrapper from. */
#define SITE __builtin_return_address(0)

/* Exports a function under one symbol version: "@@..." for the default, else "@...". A function
 * with no default is seen only by programs that were linked to that version of glibc, so it is the
 * way to wrap what older ones lack: testing for it by dlsym or a weak symbol stays truthful. */
#define EXPORT_VERSION(function, name, version) EXPORT_VERSION_(function, name, version, __COUNTER__)
#define EXPORT_VERSION_(function, name, version, n) EXPORT_VERSION__(function, name, version, n)
#define EXPORT_VERSION__(function, name, version, n)                                                                   \
  EXPORT extern __typeof__(function) holdup_##name##_##n __attribute__((alias(#function)));                            \
  __asm__(".symver holdup_" #name "_" #n ", " #name version)

/* For functions that came in libpthread, and got a second version when 2.34 moved them to libc. */
#define EXPORT_SINCE(function, name, version)                                                                          \
  EXPORT_VERSION(function, name, "@GLIBC_" version);                                                                   \
  EXPORT_VERSION(function, name, "@GLIBC_2.34")

/* The first version in versions.map. The loader gives it to an import that names none, and dlsym does not. */
#define OLDEST_VERSION "GLIBC_2.2.5"

/* A version that no import names. The loader and dlsym never find a wrapper under it, so only the probe binds to one.
 */
#define UNSEEN_VERSION "HOLDUP_UNSEEN"

struct real {
  void *address;
  const char *name, *version;
};

/* Looks in the objects from `first` on, those loaded privately too. It takes no lock and does not
 * allocate, unlike dlsym, so it works in a signal handler and inside an allocator's start-up.
 * Without a version it finds the default one. */
void *find_symbol(const struct link_map *first, const char *name, const char *version);

/* The entry for a symbol that this very object defines, or NULL. */
const ElfW(Sym) * exported_symbol(const struct link_map *map, const char *name, const char *version);

/* What the loader would put in a slot for a function that this very object defines, or NULL. Unlike the result of
 * find_symbol, it may be a stub of --wrap. */
const void *exported_address(const struct link_map *map, const char *name, const char *version);

/* The size in bytes of a symbol that this very object defines, or 0. */
size_t own_symbol_size(const struct link_map *map, const char *name);

/* The first of the loaded objects. A static program has only the vDSO. */
const struct link_map *loaded_objects(void);

/* NULL for the static probe. */
const struct link_map *probe_link_map(void);
void *real_resolve(struct real *real);

static inline void *real_address(struct real *real) {
  void *address = PEEK(real->address);
  return likely(address) ? address : real_resolve(real);
}

/* The static probe finds functions by their hooks, and has only their default versions. */
#ifdef HOLDUP_STATIC
#define ASK_FOR_HOOK(name) __asm__(".weak __real_" #name)
#define LINKED_OR_NULL(name)                                                                                           \
  ({                                                                                                                   \
    ASK_FOR_HOOK(name);                                                                                                \
    hooked_function(#name);                                                                                            \
  })
#else
#define ASK_FOR_HOOK(name) (void)0
#endif

/* The next definition of a function. If there is none, it fails with ENOSYS. */
#define REAL_AS(type, name, version)                                                                                   \
  ({                                                                                                                   \
    static struct real real_ = {NULL, #name, version};                                                                 \
    ASK_FOR_HOOK(name);                                                                                                \
    (type) real_address(&real_);                                                                                       \
  })
#define REAL_VERSION(name, version) REAL_AS(__typeof__(&(name)), name, version)
#define REAL(name) REAL_VERSION(name, NULL)
