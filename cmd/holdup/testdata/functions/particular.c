/* A program with habits that holdup.h must not get in the way of. It is C and C++ alike. */
#pragma GCC visibility push(hidden)
#include <holdup.h>
#pragma GCC visibility pop

#if defined(__GLIBC__) || defined(errno)
#error "the header has settled libc's feature macros"
#endif

static int link, pause;

__attribute__((target("arch=core2"), noinline)) static void tuned(void) {
  HOLDUP_SCOPE("tuned");
  holdup_mark("mark");
}

int main(void) {
  tuned();
  return link + pause;
}
