/* A program's library may have its own `extrae_event` or `mpitrace_init`, with any arguments. So a call by any name
 * but `Extrae_*` is the probe's only if the object that would have got it is an Extrae, or if there is none. */
#include "core/loader.h"
#include "functions.h"

/* As EXPORT_AS lays it out. Distances from its start need no relocation, and there are hundreds. */
struct other_name {
  int32_t function, forward;
  char name[];
};
_Static_assert(sizeof(struct forward) == 24, "EXPORT_AS reserves this much");

#define EXTRAES ((void *)extrae_c_event)

/* Returns the program's own function, EXTRAES, or NULL. */
static void *look_up(const char *name) {
  void *linked = hooked_function(name);
  if (linked) return hooked_function(IN_EVERY_EXTRAE) ? EXTRAES : linked;
  const struct link_map *map = probe_link_map();
  void *next = map ? find_symbol(map->l_next, name, NULL) : NULL;
  while (next && (map = map->l_next))
    if (own_symbol(map, name)) return own_symbol(map, IN_EVERY_EXTRAE) ? EXTRAES : next;
  return NULL;
}

__attribute__((used)) const void *extrae_target_of(const struct other_name *other);
const void *extrae_target_of(const struct other_name *other) {
  struct forward *forward = (void *)((uintptr_t)other + other->forward);
  if (unlikely(!PEEK(forward->name))) POKE(forward->name, other->name);
  void *next = forward_found_by(forward, look_up);
  return next && next != EXTRAES ? next : (const char *)other + other->function;
}

/* It leaves the arguments and the return address as they are. */
// clang-format off
#ifdef __x86_64__
#define ARGUMENTS(move) \
  move("movq", "rdi", 0) move("movq", "rsi", 8) move("movq", "rdx", 16) move("movq", "rcx", 24) \
  move("movq", "r8", 32) move("movq", "r9", 40) move("movq", "rax", 48) \
  move("movups", "xmm0", 56) move("movups", "xmm1", 72) move("movups", "xmm2", 88) move("movups", "xmm3", 104) \
  move("movups", "xmm4", 120) move("movups", "xmm5", 136) move("movups", "xmm6", 152) move("movups", "xmm7", 168)
#define SAVE(move, from, offset) move " %" from ", " #offset "(%rsp)\n"
#define RESTORE(move, to, offset) move " " #offset "(%rsp), %" to "\n"
#define PASS_ON \
  "sub $184, %rsp; .cfi_adjust_cfa_offset 184\n" ARGUMENTS(SAVE) \
  "mov %r11, %rdi; call extrae_target_of; mov %rax, %r11\n" ARGUMENTS(RESTORE) \
  "add $184, %rsp; .cfi_adjust_cfa_offset -184; jmp *%r11\n"
#else
#define ARGUMENTS(move) \
  move " x0, x1, [sp]; " move " x2, x3, [sp, #16]; " move " x4, x5, [sp, #32]; " move " x6, x7, [sp, #48]\n" \
  move " q0, q1, [sp, #64]; " move " q2, q3, [sp, #96]; " move " q4, q5, [sp, #128]; " move " q6, q7, [sp, #160]\n" \
  move " x8, x30, [sp, #192]\n"
#define PASS_ON \
  "sub sp, sp, #208; .cfi_adjust_cfa_offset 208\n" ARGUMENTS("stp") ".cfi_offset x30, -8\n" \
  "mov x0, x9; bl extrae_target_of; mov x16, x0\n" ARGUMENTS("ldp") ".cfi_restore x30\n" \
  "add sp, sp, #208; .cfi_adjust_cfa_offset -208; br x16\n"
#endif
__asm__(".pushsection .text; .p2align 4; .globl extrae_by_other_name; .hidden extrae_by_other_name\n"
        ".type extrae_by_other_name, @function\n"
        "extrae_by_other_name: .cfi_startproc\n" PASS_ON
        ".cfi_endproc; .size extrae_by_other_name, . - extrae_by_other_name; .popsection");
// clang-format on
