/* The functions with which a client takes CUPTI over get stubs, in CUPTI's own symbol table and in the slots that the
 * loader has filled already. Preloaded wrappers would miss dlsym on the library's handle, which is how XLA and Triton
 * get them, and would answer a program that only tests for CUPTI. */
#include "rivals.h"
#include "core/dynamic.h"
#include "core/image.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/slot.h"
#include "io/words.h"
#include "session.h"

#ifndef HOLDUP_STATIC

static const char *const watched[] = {
    "cuptiSubscribe",
    "cuptiSubscribe_v2",
    "cuptiActivityRegisterCallbacks",
    "cuptiActivityRegisterCallbacks_v2",
    "cuptiActivityRegisterTimestampCallback",
    "cuptiActivitySetAttribute",
    "cuptiActivityEnable",
    "cuptiActivityEnableHWTrace",
    "cuptiProfilerInitialize",
    "cuptiFinalize",
};

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_STUB(X) EIGHT(X, 0) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) /* in octal */
enum { STUBS = 32 };

static word_function reals[STUBS];
static size_t stubs_used;

static NOINLINE word_function make_way(size_t stub) {
  session_leave("the program uses CUPTI itself, as torch.profiler and JAX's profiler do, and holdup made way for it; "
                "to record the GPU, run without that profiler");
  return reals[stub];
}

#define DEFINE_STUB(n)                                                                                                 \
  static long stub_##n(WORDS) { return make_way(n)(PASS); }
#define LIST_STUB(n) stub_##n,
EACH_STUB(DEFINE_STUB)
static const word_function stubs[STUBS] = {EACH_STUB(LIST_STUB)};

const void *rivals_real(const void *address) {
  for (size_t i = 0; i < stubs_used; i++)
    if (address == stubs[i]) return reals[i];
  return address;
}

static bool redirect_symbol(const struct link_map *library, const char *name) {
  const ElfW(Sym) *symbol = exported_symbol(library, name, NULL);
  const void *real = exported_address(library, name, NULL);
  if (!symbol || rivals_real(real) != real) return true;
  if (stubs_used == STUBS) return false;
  reals[stubs_used] = real;
  return slot_store((uintptr_t *)&symbol->st_value, (uintptr_t)stubs[stubs_used++] - library->l_addr);
}

static bool redirect_slots(const struct link_map *map, size_t first_stub) {
  bool redirected = true;
  for (struct import import = {.map = map}; next_import(&import);)
    for (size_t i = first_stub; i < stubs_used; i++)
      if (*import.slot == (uintptr_t)reals[i]) redirected &= slot_store(import.slot, (uintptr_t)stubs[i]);
  return redirected;
}

static void watch(const struct link_map *library, const struct link_map *first_user) {
  size_t first_stub = stubs_used;
  bool redirected = true;
  for (size_t i = 0; i < COUNT(watched); i++) redirected &= redirect_symbol(library, watched[i]);
  for (const struct link_map *map = first_user; map && first_stub < stubs_used; map = map->l_next)
    redirected &= redirect_slots(map, first_stub);
  if (!redirected)
    session_leave("holdup could not tell when the program itself would use CUPTI, as that is loaded many times or its "
                  "memory cannot be changed; load it once");
}

void rivals_watch(const struct link_map *library) { watch(library, loaded_objects()); }

static void watch_new_copies(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    if (likely(!exported_symbol(map, IN_EVERY_CUPTI, NULL))) continue;
    image_start();
    if (image_recording() && !gpu_mode_is("off")) watch(map, load->first);
  }
}
ON_LOAD(LOAD_DEFINITIONS, watch_new_copies);

#endif
