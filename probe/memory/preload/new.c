/* C++'s new and delete. libstdc++'s go on to malloc and free, but jemalloc's and tcmalloc's do not. */
#include "core/real.h"
#include "sampling.h"

typedef void *(*new_function)(size_t size, long, long);
typedef void (*delete_function)(void *address, long, long);

#define NEW_FORMS(form, name)                                                                                          \
  form(name) form(name##RKSt9nothrow_t) form(name##St11align_val_t) form(name##St11align_val_tRKSt9nothrow_t)
#define DELETE_FORMS(form, name) NEW_FORMS(form, name) form(name##m) form(name##mSt11align_val_t)
#define ALL_FORMS(new, delete)                                                                                         \
  NEW_FORMS(new, _Znwm) NEW_FORMS(new, _Znam) DELETE_FORMS(delete, _ZdlPv) DELETE_FORMS(delete, _ZdaPv)

#define NEW(name)                                                                                                      \
  static struct real real##name = {NULL, #name, NULL};                                                                 \
  EXPORT void *name(size_t size, long a, long b) {                                                                     \
    struct countdown before = countdown;                                                                               \
    return note_unless_noted(((new_function)real_address(&real##name))(size, a, b), size, before, SITE);               \
  }

#define DELETE(name)                                                                                                   \
  static struct real real##name = {NULL, #name, NULL};                                                                 \
  EXPORT void name(void *address, long a, long b) {                                                                    \
    note_free(address);                                                                                                \
    ((delete_function)real_address(&real##name))(address, a, b);                                                       \
  }

ALL_FORMS(NEW, DELETE)

#define FORGET(name) POKE(real##name.address, NULL);

/* A plug-in that was loaded before the probe started may have brought the real functions, and now go. */
EXPORT int dlclose(void *handle) {
  int result = REAL_AS(int (*)(void *), dlclose, NULL)(handle);
  ALL_FORMS(FORGET, FORGET)
  return result;
}
