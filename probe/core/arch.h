/* All that depends on the processor, but for the assembly stubs, which stand beside what they serve. */
#pragma once
#include "base.h"
#include <elf.h>
#include <errno.h>
#include <sys/syscall.h>
#include <ucontext.h>

struct registers {
  uintptr_t pc, sp, fp;
  uintptr_t link; /* the register that a call leaves its return address in, if there is one and it is known */
};

/* How far below its stack pointer a function may keep data. */
enum { RED_ZONE = 128 };

#if defined(__x86_64__)
#include "arch_x86_64.h"
#elif defined(__aarch64__)
#include "arch_arm64.h"
#else
#error "holdup's probe supports only x86-64 and arm64"
#endif

/* Returns -errno on failure. */
#define KERNEL(name, ...) KERNEL_(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define KERNEL_(name, a, b, c, d, e, f, ...)                                                                           \
  kernel_call(name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline uintptr_t page_below(uintptr_t address) { return address & -page_size(); }
static inline uintptr_t page_above(uintptr_t address) { return page_below(address + page_size() - 1); }
