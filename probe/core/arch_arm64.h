/* arch_x86_64.h says what each of these is for. */
#pragma once
#include <signal.h>
#include <sys/auxv.h>

enum { ELF_MACHINE = EM_AARCH64, DWARF_FP = 29, DWARF_SP = 31, DWARF_RETURN = 30 };
enum { RELOCATE_CALL = R_AARCH64_JUMP_SLOT, RELOCATE_SLOT = R_AARCH64_GLOB_DAT };
enum { RELOCATE_WORD = R_AARCH64_ABS64, RELOCATE_COPY = R_AARCH64_COPY };
enum { ARGUMENT_REGISTERS = 8, SYSTEM_CALL_SECCOMP = 277, SMALLEST_SIGNAL_STACK = 5120, LARGEST_PAGE = 64 << 10 };
enum { SYSTEM_CALL_MLOCK2 = 284 };
enum { TIMERS_WAIT_SINCE_LINUX_5 = 16 };
#define GLIBC_FIRST "GLIBC_2.17"

static inline uintptr_t page_size(void) { return getauxval(AT_PAGESZ); }

static inline long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
}

/* The counter may be as slow as 25 MHz. Scaled up, it loses nothing to short events, which count in eights. */
static inline uint64_t cycle_counter(void) {
  uint64_t count;
  __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(count));
  return count * 8;
}
#define CYCLE_CLOCK_SOURCE "arch_sys_counter\n"
#define VDSO_CLOCK "__kernel_clock_gettime"

enum { DIRECT_CALL_SIZE = 4 };
static inline uintptr_t direct_call_target(uintptr_t return_address) {
  enum { OFFSET_BITS = 26, BRANCH_WITH_LINK = 0x25 };
  if (return_address % DIRECT_CALL_SIZE) return 0;
  uintptr_t call = return_address - DIRECT_CALL_SIZE;
  uint32_t instruction = *(const uint32_t *)call;
  intptr_t words = (int32_t)(instruction << (32 - OFFSET_BITS)) >> (32 - OFFSET_BITS);
  return instruction >> OFFSET_BITS == BRANCH_WITH_LINK ? call + words * DIRECT_CALL_SIZE : 0;
}

static inline bool only_returns(const void *function) {
  const uint32_t *code = function, ret = 0xd65f03c0, landing_pad = 0xd503245f;
  return code[code[0] == landing_pad] == ret;
}

/* A function that takes scalable vectors, or keeps more registers than usual, is marked. */
static inline bool has_usual_convention(const Elf64_Sym *symbol) { return !(symbol->st_other & 0x80); }

static inline void *run_resolver(void *resolver) { return ((void *(*)(uint64_t))resolver)(getauxval(AT_HWCAP)); }

/* A function saves its return address anywhere in its frame. An offset of 0 says that it has not. */
typedef int32_t saved_offset;
typedef struct {
  saved_offset offset;
} return_place;
static inline saved_offset return_offset(return_place place) { return place.offset; }
static inline return_place return_at(int64_t offset) { return (return_place){(saved_offset)offset}; }

/* The upper bits of a saved return address may hold its signature. */
static inline uintptr_t plain_address(uintptr_t address) { return address & ((1UL << 48) - 1); }

#ifdef __clang__
#define FRAME_BASE ((uintptr_t)__builtin_sponentry())
#else
#define FRAME_BASE ((uintptr_t)__builtin_dwarf_cfa())
#endif

/* The clobber makes the function save its return address first. */
static ALWAYS_INLINE struct registers registers_here(void) {
  struct registers here = {0};
  __asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ." : "=r"(here.pc), "=r"(here.sp), "=r"(here.fp) : : "x30");
  return here;
}

#define CONTEXT_AT(member) (sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.member))
#define CONTEXT_PC CONTEXT_AT(pc)
#define CONTEXT_SP CONTEXT_AT(sp)
#define CONTEXT_FP CONTEXT_AT(regs[DWARF_FP])
#define CONTEXT_LINK CONTEXT_AT(regs[DWARF_RETURN])

static inline struct registers registers_of(const ucontext_t *context) {
  const mcontext_t *saved = &context->uc_mcontext;
  return (struct registers){saved->pc, saved->sp, saved->regs[DWARF_FP], saved->regs[DWARF_RETURN]};
}

enum { ENTRY_CONTEXT = sizeof(siginfo_t), ENTRY_RETURN_SIZE = 0 };

/* Large vector registers lie in further space, which one of the context's records points to. */
static inline void context_moved(ucontext_t *context, intptr_t distance) {
  enum { EXTRA_SPACE = 0x45585401 };
  struct __attribute__((may_alias)) {
    uint32_t magic, size;
    uint64_t extra;
  } *record = (void *)context->uc_mcontext.__reserved;
  while (record->size && record->magic != EXTRA_SPACE) record = (void *)((char *)record + record->size);
  if (record->magic == EXTRA_SPACE) record->extra += distance;
}

static ALWAYS_INLINE void enter_handler_at(uintptr_t base, const void *returns_to, uintptr_t function, uintptr_t a,
                                           uintptr_t b, uintptr_t c, uintptr_t d) {
  uintptr_t interrupted_fp = registers_of((const ucontext_t *)(base + ENTRY_CONTEXT)).fp;
  register uintptr_t x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = d;
  register uintptr_t x4 __asm__("x4") = base, x5 __asm__("x5") = interrupted_fp;
  register uintptr_t x6 __asm__("x6") = (uintptr_t)returns_to, x16 __asm__("x16") = function;
  __asm__ volatile("mov x29, x5; mov x30, x6; mov sp, x4; br x16"
                   :
                   : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x6), "r"(x16)
                   : "memory");
  __builtin_trap();
}

#define SUPERVISOR_CALL 0xd4000001

/* Only code that can be read may be asked about; a process can map code for execution alone. */
static inline bool returns_from_system_call(const ucontext_t *context) {
  const mcontext_t *saved = &context->uc_mcontext;
  return saved->pc % PAGE && ((const uint32_t *)saved->pc)[-1] == SUPERVISOR_CALL;
}

static inline bool interrupted_system_call(const ucontext_t *context) {
  return (long)context->uc_mcontext.regs[0] == -EINTR && returns_from_system_call(context);
}

/* Two kinds of code have no unwind information, and are known by this many instructions. */
#define BARE_INSTRUCTIONS 6

/* The kernel's, and the one below. */
static inline bool is_signal_return(const uint32_t *code) {
  return code[0] == 0xd2801168 && code[1] == SUPERVISOR_CALL;
}

/* What is left of a PLT entry or a veneer only sets x16 and x17, and jumps through one. */
static inline bool is_linker_stub(const uint32_t *code) {
  const uint32_t jump_to_x16 = 0xd61f0200, or_x17 = 1 << 5, hint = 0xd503201f, hint_number = 0x7f << 5;
  for (int i = 0; i < BARE_INSTRUCTIONS; i++) {
    if ((code[i] & ~or_x17) == jump_to_x16) return true;
    if ((code[i] & ~hint_number) != hint && (code[i] & 0x1e) != 16) break;
  }
  return false;
}

#define DEFINE_SIGNAL_RETURN(name)                                                                                     \
  __asm__(".pushsection .text; .p2align 2; nop; .local " #name "; " #name ": mov x8, #139; svc #0; .popsection")

#define DEFINE_CALL_ON_STACK(name)                                                                                     \
  __asm__(".pushsection .text; .p2align 2; .local " #name "; " #name ": .cfi_startproc; .cfi_undefined x30;"           \
          "mov x3, sp; mov sp, x2; stp x3, x30, [sp, -16]!; blr x1; ldp x3, x30, [sp]; mov sp, x3; ret;"               \
          ".cfi_endproc; .popsection")

typedef struct {
  uint64_t control, status;
} float_state;

static inline void floats_restore(float_state state) {
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state.control), "r"(state.status) : "memory");
}

static inline float_state floats_silence(void) {
  float_state state;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
  floats_restore((float_state){0});
  return state;
}
