/* Opens a library with RTLD_DEEPBIND, and runs it. With -DLIBRARY it is that library, and with -DOWN_SLEEP one that it
 * may depend on, which has a usleep of its own. */
#include "cases.h"
#include <dlfcn.h>

#if defined(OWN_SLEEP)

int usleep(useconds_t micros) { return printf("not sleeping for %u\n", micros); }

#elif defined(LIBRARY)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;

THREAD(contender) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  compute();
}

/* A constructor's calls count too. */
__attribute__((constructor)) static void take_lock(void) { pthread_mutex_lock(&lock); }

void run(void) {
  pthread_t thread = start_asleep(contender);
  pthread_mutex_unlock(&lock);
  pthread_join(thread, NULL);
  struct timespec soon = after_millis(CLOCK_REALTIME, 20);
  pthread_mutex_lock(&lock);
  CHECK(pthread_cond_timedwait(&never, &lock, &soon) == ETIMEDOUT);
  pthread_mutex_unlock(&lock);
  usleep(1000);
}

#else

CASE(open_deep) {
  void *library = dlopen(arguments[0], RTLD_DEEPBIND | (arguments[1] ? RTLD_LAZY : RTLD_NOW));
  CHECK(library);
  ((void (*)(void))dlsym(library, "run"))();
  CHECK(!dlclose(library));
}

#endif
