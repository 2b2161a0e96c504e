/* The calls that never block, but change what a descriptor stands for. */
#include "file_lock.h"
#include "io/words.h"
#include "use.h"
#include <asm/ioctls.h>
#include <limits.h>
#include <netinet/in.h>

#define FORWARD(name) REAL_AS(word_function, name, NULL)(PASS)

#define REPLACES(name)                                                                                                 \
  WORD_WRAPPER(name) {                                                                                                 \
    struct releaser by = {followed_thread(), NULL, SITE};                                                              \
    if (by.thread && (int)a != (int)b) file_locks_closing(&by, (int)b);                                                \
    long result = FORWARD(name);                                                                                       \
    descriptor_forget((int)b);                                                                                         \
    return result;                                                                                                     \
  }
REPLACES(dup2)
REPLACES(dup3)

/* Only for an address that the kernel has taken. An IPv6 address has its port in the same place. */
static bool names_port(const struct sockaddr_in *address, socklen_t size) {
  return size >= sizeof *address && (address->sin_family == AF_INET || address->sin_family == AF_INET6) &&
         address->sin_port;
}

WORD_WRAPPER(bind) {
  long result = FORWARD(bind);
  if (!(int)result && followed_thread()) descriptor_changed((int)a, names_port((const void *)b, c) ? BOUND : INHERITED);
  return result;
}

WORD_WRAPPER(listen) {
  long result = FORWARD(listen);
  if (!(int)result && followed_thread()) descriptor_changed((int)a, INHERITED);
  return result;
}

static NOINLINE long set_mode(WORDS, word_function real) {
  long result = real(PASS);
  if (!(int)result) descriptor_mode_changed((int)a, !*(const int *)c);
  return result;
}

WORD_WRAPPER(ioctl) {
  word_function real = REAL_AS(word_function, ioctl, NULL);
  return (unsigned)b == FIONBIO ? set_mode(PASS, real) : real(PASS);
}

static long wrap_close_range(WORDS) {
  long result = FORWARD(close_range);
  descriptors_forget(a, b);
  return result;
}
EXPORT_VERSION(wrap_close_range, close_range, "@GLIBC_2.34");

static long wrap_closefrom(WORDS) {
  long result = FORWARD(closefrom);
  descriptors_forget(a, UINT_MAX);
  return result;
}
EXPORT_VERSION(wrap_closefrom, closefrom, "@GLIBC_2.34");
