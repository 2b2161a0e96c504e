#include "plain_mutex.h"
#include "core/image.h"
#include "core/real.h"
#include "core/system.h"

int plain_kind = INT32_MIN;

static bool same_bytes(const pthread_mutex_t *a, const pthread_mutex_t *b) {
  for (size_t i = 0; i < sizeof *a; i++)
    if (a->__size[i] != b->__size[i]) return false;
  return true;
}

#ifdef HOLDUP_STATIC
/* A static program has one definition, and the comparison below tells whether it is glibc's. */
static bool goes_to_glibc(const char *name, const void *next) {
  return image_recording() && hooked_function(name) == next;
}
#else
/* Whether the next definition of a function is the one in libc, or in libpthread before glibc 2.34. */
static bool goes_to_glibc(const char *name, const void *next) {
  const struct link_map *map = _r_debug.r_map;
  while (map && !contains(map->l_name, "/libpthread.so.0") && !contains(map->l_name, "/libc.so.6")) map = map->l_next;
  return map && find_symbol(map, name, NULL) == next;
}
#endif

__attribute__((constructor)) static void compare_with_glibc(void) {
  pthread_mutex_t theirs = PTHREAD_MUTEX_INITIALIZER, ours = PTHREAD_MUTEX_INITIALIZER;
  if (!goes_to_glibc("pthread_mutex_lock", REAL(pthread_mutex_lock)) ||
      !goes_to_glibc("pthread_mutex_unlock", REAL(pthread_mutex_unlock)))
    return;
  if (REAL(pthread_mutex_lock)(&theirs) || !plain_lock(&ours, (pid_t)KERNEL(gettid, 0))) return;
  bool same = same_bytes(&theirs, &ours);
  if (!REAL(pthread_mutex_unlock)(&theirs) && plain_unlock(&ours) && same && same_bytes(&theirs, &ours))
    plain_kind = ours.__data.__kind;
}
