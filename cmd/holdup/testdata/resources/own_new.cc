// A plug-in for testdata/wrap/host.c. With -DOWN it has its own operator new, whose blocks libstdc++ cannot free.
#include <cstdlib>

static int own_calls;

#ifdef OWN
void *operator new(size_t size) { return own_calls++, static_cast<char *>(malloc(size + 16)) + 16; }
void operator delete(void *block) noexcept { free(static_cast<char *>(block) - 16); }
#endif

extern "C" int plugin_run() {
  operator delete(operator new(5 << 20));
  return own_calls;
}
