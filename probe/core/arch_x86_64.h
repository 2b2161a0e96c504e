/* A part of arch.h. */
#pragma once

enum { ELF_MACHINE = EM_X86_64, DWARF_FP = 6, DWARF_SP = 7, DWARF_RETURN = 16 };
enum { RELOCATE_CALL = R_X86_64_JUMP_SLOT, RELOCATE_SLOT = R_X86_64_GLOB_DAT };
enum { RELOCATE_WORD = R_X86_64_64, RELOCATE_COPY = R_X86_64_COPY };
enum { ARGUMENT_REGISTERS = 6, SYSTEM_CALL_SECCOMP = 317, SMALLEST_SIGNAL_STACK = 2048, LARGEST_PAGE = PAGE };
enum { SYSTEM_CALL_MLOCK2 = 325 };

/* The release of Linux 5 from which a CPU timer interrupts no system call. */
enum { TIMERS_WAIT_SINCE_LINUX_5 = 10 };

/* The oldest symbol version. Functions that glibc changed early on have their old form under it. */
#define GLIBC_FIRST "GLIBC_2.2.5"
#define HAS_EARLY_GLIBC

/* The unit in which memory is mapped and protected. */
static inline uintptr_t page_size(void) { return PAGE; }

static inline long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

static inline uint64_t cycle_counter(void) { return __builtin_ia32_rdtsc(); }
#define CYCLE_CLOCK_SOURCE "tsc\n"
#define VDSO_CLOCK "__vdso_clock_gettime"

/* Where the call before a return address went, if it looks like a direct one; else 0. */
enum { DIRECT_CALL_SIZE = 5 };
static inline uintptr_t direct_call_target(uintptr_t return_address) {
  int32_t offset;
  __builtin_memcpy(&offset, (const void *)(return_address - sizeof offset), sizeof offset);
  return *(const uint8_t *)(return_address - DIRECT_CALL_SIZE) == 0xe8 ? return_address + offset : 0;
}

/* Whether a function is only `ret`, perhaps after `endbr64`. */
static inline bool only_returns(const void *function) {
  const uint8_t *code = function;
  return code[0] == 0xc3 ||
         (code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa && code[4] == 0xc3);
}

/* Whether --wrap's trampoline keeps all registers that a function's caller relies on. */
static inline bool has_usual_convention(const Elf64_Sym *symbol) { return (void)symbol, true; }

/* Returns the function that an IFUNC stands for. */
static inline void *run_resolver(void *resolver) { return ((void *(*)(void))resolver)(); }

/* Where a frame keeps its return address, from its base: always just below, so that takes no room to say. */
typedef int16_t saved_offset;
typedef struct {
} return_place;
static inline saved_offset return_offset(return_place place) {
  (void)place;
  return -(saved_offset)sizeof(void *);
}
static inline return_place return_at(int64_t offset) { return (void)offset, (return_place){}; }
static inline uintptr_t plain_address(uintptr_t address) { return address; }

/* The base of the function that says this, which must not be inlined. */
#define FRAME_BASE ((uintptr_t)__builtin_frame_address(0) + 2 * sizeof(void *))

static ALWAYS_INLINE struct registers registers_here(void) {
  struct registers here = {0};
  __asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0" : "=r"(here.pc), "=r"(here.sp), "=r"(here.fp));
  return here;
}

/* Offsets within a signal frame. */
#define CONTEXT_PC offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP])
#define CONTEXT_SP offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP])
#define CONTEXT_FP offsetof(ucontext_t, uc_mcontext.gregs[REG_RBP])

static inline struct registers registers_of(const ucontext_t *context) {
  const greg_t *saved = context->uc_mcontext.gregs;
  return (struct registers){saved[REG_RIP], saved[REG_RSP], saved[REG_RBP], 0};
}

/* What lies around the FRAME_BASE of a signal's handler: its context, and below that its return address. */
enum { ENTRY_CONTEXT = 0, ENTRY_RETURN_SIZE = sizeof(void *) };

/* Mends the pointers within a signal's frame that was copied. */
static inline void context_moved(ucontext_t *context, intptr_t distance) {
  mcontext_t *saved = &context->uc_mcontext;
  if (saved->fpregs) saved->fpregs = (void *)((char *)saved->fpregs + distance);
}

/* Jumps to a function of four arguments as the kernel would, if the signal's frame lay at `base`. */
static ALWAYS_INLINE void enter_handler_at(uintptr_t base, const void *returns_to, uintptr_t function, uintptr_t a,
                                           uintptr_t b, uintptr_t c, uintptr_t d) {
  (void)returns_to; /* It is in the frame. */
  __asm__ volatile("mov %0, %%rsp; jmp *%1"
                   :
                   : "r"(base - ENTRY_RETURN_SIZE), "r"(function), "D"(a), "S"(b), "d"(c), "c"(d)
                   : "memory");
  __builtin_trap();
}

/* The syscall instruction leaves its return address in rcx. */
static inline bool returns_from_system_call(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
}

static inline bool interrupted_system_call(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RAX] == -EINTR && returns_from_system_call(context);
}

/* Debuggers and libgcc know a signal frame by these exact instructions. */
#define DEFINE_SIGNAL_RETURN(name)                                                                                     \
  __asm__(".pushsection .text; nop; .align 16; .local " #name "; " #name ": movq $15, %rax; syscall; .popsection")

/* Defines name(argument, function, top), which makes a call on another stack. Unwinding ends there. */
#define DEFINE_CALL_ON_STACK(name)                                                                                     \
  __asm__(".pushsection .text; .local " #name "; " #name ": .cfi_startproc; .cfi_undefined rip;"                       \
          "mov %rsp, %rax; lea -16(%rdx), %rsp; mov %rax, (%rsp); call *%rsi; mov (%rsp), %rsp; ret;"                  \
          ".cfi_endproc; .popsection")

typedef unsigned float_state;

/* Keeps floating-point code from trapping, and from changing the flags that floats_restore puts back. */
static inline float_state floats_silence(void) {
  float_state state = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(0x1f80);
  return state;
}

static inline void floats_restore(float_state state) { __builtin_ia32_ldmxcsr(state); }
