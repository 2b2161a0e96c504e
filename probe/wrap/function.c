#include "function.h"
#include "core/real.h"
#include "core/system.h"
#include "process/memory_lock.h"
#include <dlfcn.h>

enum { SLOTS = 2 * STUB_COUNT, NAMES_SIZE = 64 << 10 };

struct wrapped *wrapped_functions;
static struct wrapped **slots;
static size_t function_count;

static void *real_behind(void *address) {
  const struct wrapped *function = wrapped_by_stub((uintptr_t)address);
  return function ? function->real : address;
}

bool wrapped_start(void) {
  size_t size = SLOTS * sizeof(void *) + STUB_COUNT * sizeof *wrapped_functions;
  if (!(slots = allocate_pages(size))) return false;
  wrap_table_pages = (struct range){(uintptr_t)slots, page_above((uintptr_t)slots + size)};
  wrapped_functions = (struct wrapped *)(slots + SLOTS);
  behind_stub = real_behind;
  return true;
}

static struct wrapped **slot_for(uintptr_t real, const char *name) {
  for (size_t i = hash_with(0, real);; i++) {
    struct wrapped **slot = &slots[i % SLOTS];
    if (!*slot || ((uintptr_t)(*slot)->real == real && (!name || same_string((*slot)->name, name)))) return slot;
  }
}

struct wrapped *wrapped_find(uintptr_t real, const char *name) {
  return *slot_for(real, name);
}

/* The library's own copy goes when it is unloaded. */
static const char *keep_name(const char *name) {
  static char *at, *end;
  size_t size = text_of(name).size + 1;
  if (!at || (size_t)(end - at) < size) {
    char *more = allocate_pages(NAMES_SIZE + size);
    if (!more) return NULL;
    at = more, end = more + NAMES_SIZE + size;
  }
  struct builder copy = builder_on(at, size);
  append(&copy, name);
  at += size;
  return at - size;
}

#ifdef HOLDUP_STATIC

static void *stand_in_for(void *real) { return real; }

#else

/* Libraries find their own files by asking about one of their functions, whose address is now a stub's. And the
 * loader's table no longer leads from the real code to its name. */
static int name_wrapped(int found, const void *address, Dl_info *info) {
  const struct wrapped *function = wrapped_by_stub((uintptr_t)address);
  for (size_t i = __atomic_load_n(&function_count, __ATOMIC_ACQUIRE); found && !info->dli_sname && !function && i--;)
    if ((uintptr_t)address - (uintptr_t)wrapped_functions[i].real < wrapped_functions[i].size)
      function = &wrapped_functions[i];
  if (!found || !function) return found;
  info->dli_sname = function->name;
  info->dli_saddr = (uintptr_t)address == stub_of(function) ? (void *)address : function->real;
  return found;
}

static int address_info(const void *address, Dl_info *info) {
  return name_wrapped(REAL(dladdr)(real_behind((void *)address), info), address, info);
}

static int address_details(const void *address, Dl_info *info, void **details, int flags) {
  return name_wrapped(REAL(dladdr1)(real_behind((void *)address), info, details, flags), address, info);
}

static void *stand_in_for(void *real) {
  return real == REAL(dladdr) ? (void *)address_info : real == REAL(dladdr1) ? (void *)address_details : real;
}

#endif

struct wrapped *wrapped_add(const struct wrap_rule *rule, const char *name, void *real, size_t size) {
  struct wrapped **slot = slot_for((uintptr_t)real, name);
  if (!*slot) {
    if (function_count == STUB_COUNT || !(name = keep_name(name))) return NULL;
    *slot = &wrapped_functions[function_count];
    **slot = (struct wrapped){.target = stand_in_for(real), .name = name, .real = real, .size = size};
    __atomic_store_n(&function_count, function_count + 1, __ATOMIC_RELEASE);
  }
  (*slot)->rule = rule;
  (*slot)->label = (struct label){&wrap_track, rule->region_name ? rule->region_name : (*slot)->name, 0};
  return *slot;
}
