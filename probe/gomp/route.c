#include "route.h"

#ifndef HOLDUP_STATIC

#include "binding.h"
#include "core/deep.h"
#include "core/dynamic.h"
#include "core/loading.h"
#include "core/notice.h"
#include "core/slot.h"
#include "core/system.h"

#define ROUTE_COUNT 4096
#define ROUTE_STUB_SIZE 12
_Static_assert(sizeof(struct route) == 1 << 5, "the stubs have this size");

THREAD_LOCAL const struct route *route_taken __attribute__((used));
HIDDEN struct route routes[ROUTE_COUNT];
static size_t route_count;
extern HIDDEN const char route_stubs[];

/* They use only registers that carry no argument, and leave the stack as it is. */
// clang-format off
__asm__(
  ".pushsection .text; .p2align 4; .globl route_stubs; .hidden route_stubs; .type route_stubs, %function\n"
  "route_stubs: .cfi_startproc; .set .Lroute, 0\n"
  ".rept " STRING(ROUTE_COUNT) "\n"
#ifdef __x86_64__
  /* Each is mov $offset, %r11d; jmp past the last; int3. As bytes they all have one size. */
  "  .byte 0x41, 0xbb; .long .Lroute << 5; .byte 0xe9; .long .Lfollow_route - . - 4; .byte 0xcc\n"
  "  .set .Lroute, .Lroute + 1\n"
  ".endr\n"
  ".Lfollow_route: lea routes(%rip), %r10; add %r10, %r11\n"
  "  mov route_taken@gottpoff(%rip), %r10; mov %r11, %fs:(%r10); jmp *(%r11)\n"
#else
  "  hint #34; mov w17, #.Lroute; b .Lfollow_route; .set .Lroute, .Lroute + 1\n"
  ".endr\n"
  ".Lfollow_route: adrp x16, routes; add x16, x16, :lo12:routes; add x17, x16, x17, lsl #5\n"
  "  adrp x16, :gottprel:route_taken; ldr x16, [x16, :gottprel_lo12:route_taken]\n"
  "  mrs x9, tpidr_el0; str x17, [x9, x16]; ldr x16, [x17]; br x16\n"
#endif
  ".cfi_endproc; .size route_stubs, . - route_stubs; .popsection");
// clang-format on

static uintptr_t stub_of(const struct route *route) {
  return (uintptr_t)route_stubs + (route - routes) * ROUTE_STUB_SIZE;
}

const struct route *route_by_stub(uintptr_t address) {
  uintptr_t index = (address - (uintptr_t)route_stubs) / ROUTE_STUB_SIZE;
  return index < ROUTE_COUNT ? &routes[index] : NULL;
}

/* Once all have been used, it takes those of libraries that are gone. */
static struct route *free_route(void) {
  for (size_t tries = 0; tries < ROUTE_COUNT; tries++) {
    struct route *route = &routes[route_count++ % ROUTE_COUNT];
    if (!word_is_readable((uintptr_t)route->slot) || *route->slot != stub_of(route)) return route;
  }
  return NULL;
}

static void add_route(struct route wanted) {
  struct route *route = free_route();
  if (route) *route = wanted;
  if (route && slot_store(wanted.slot, stub_of(route))) return;
  static bool reported;
  if (!reported)
    give_up("some OpenMP calls of its plugins could not be told apart, and may reach the wrong one of several "
            "runtimes; preload one libgomp for them all");
  reported = true;
}

/* `own` is the runtime among a deep-bound library's dependencies, or NULL. */
static void route_imports(const struct link_map *map, struct runtime *own) {
  for (struct import import = {.map = map}; next_import(&import);) {
    if (import.symbol->st_shndx != SHN_UNDEF || !is_gomp_name(import.name) || route_by_stub(*import.slot)) continue;
    const char *version = import_version(&import);
    const void *wrapper = exported_address(probe_link_map(), import.name, version);
    if (wrapper && (own || in_probe((uintptr_t)find_symbol(loaded_objects(), import.name, version))))
      add_route((struct route){wrapper, import.slot, own, object_at((void *)*import.slot) == map});
  }
}

static void route_plugins(const struct load *load) {
  const struct link_map *first = load->at_start ? NULL : binding_first_runtime();
  if (!first) return;
  const struct link_map *initial = came_with_program(first) ? first : NULL;
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    const struct link_map *own = is_deep_bound(map) ? binding_runtime_needed_by(root_of(map)) : NULL;
    if (own && own != initial) route_imports(map, runtime_of_deep_library(own));
    else if (!initial) route_imports(map, NULL);
  }
}
ON_LOAD(LOAD_REFERENCES, route_plugins);

#endif
