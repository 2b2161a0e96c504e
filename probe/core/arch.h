/* All that depends on the processor. */
#pragma once
#include "base.h"
#include <elf.h>
#include <errno.h>
#include <sys/syscall.h>
#include <ucontext.h>

#ifndef __x86_64__
#error "holdup's probe supports only x86-64"
#endif

enum { ELF_MACHINE = EM_X86_64, DWARF_FP = 6, DWARF_SP = 7, DWARF_RETURN = 16 };

/* Returns -errno on failure. */
static inline long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

#define KERNEL_(name, a, b, c, d, e, f, ...)                                                                           \
  kernel_call(name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define KERNEL(name, ...) KERNEL_(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)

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

struct registers {
  uintptr_t pc, sp, fp;
};

static ALWAYS_INLINE struct registers registers_here(void) {
  struct registers here;
  __asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0" : "=r"(here.pc), "=r"(here.sp), "=r"(here.fp));
  return here;
}

/* Offsets within the ucontext_t that a signal frame starts with. */
#define CONTEXT_PC offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP])
#define CONTEXT_SP offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP])
#define CONTEXT_FP offsetof(ucontext_t, uc_mcontext.gregs[REG_RBP])

static inline struct registers registers_of(const ucontext_t *context) {
  const greg_t *saved = context->uc_mcontext.gregs;
  return (struct registers){saved[REG_RIP], saved[REG_RSP], saved[REG_RBP]};
}

/* The syscall instruction leaves its return address in rcx. */
static inline bool interrupted_system_call(const ucontext_t *context) {
  const greg_t *saved = context->uc_mcontext.gregs;
  return saved[REG_RAX] == -EINTR && saved[REG_RCX] == saved[REG_RIP];
}

/* Debuggers and libgcc know a signal frame by these exact instructions. */
#define DEFINE_SIGNAL_RETURN(name)                                                                                     \
  __asm__(".pushsection .text; nop; .align 16; .local " #name "; " #name ": movq $15, %rax; syscall; .popsection")
