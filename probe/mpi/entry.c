/* The exported functions. Each one only passes its number to mpi_dispatch, with the arguments as words.
 *
 * The PMPI_ names are there because Fortran's bindings call those. Every name has a symbol version that the
 * loader and dlsym pass over. So a program that looks for MPI, or for a function of a newer MPI, finds what it would
 * find untraced. binding.c then points the calls here. */
#include "core/real.h"

#ifndef HOLDUP_STATIC

// clang-format off
#ifdef __x86_64__
#define PASS_NUMBER(number) "endbr64; mov $" number ", %r11d; jmp mpi_enter\n"
#define DISPATCH \
  "  sub $104, %rsp; .cfi_adjust_cfa_offset 104\n" \
  "  mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp)\n" \
  "  mov %rcx, 24(%rsp); mov %r8, 32(%rsp); mov %r9, 40(%rsp)\n" \
  "  mov %r11d, %edi; mov %rsp, %rsi; call mpi_dispatch\n" \
  "  add $104, %rsp; .cfi_adjust_cfa_offset -104; ret\n"
#else
#define PASS_NUMBER(number) "hint #34; mov w9, #" number "; b mpi_enter\n"
#define DISPATCH \
  "  stp x0, x1, [sp, #-112]!; .cfi_adjust_cfa_offset 112; str x30, [sp, #104]; .cfi_offset x30, -8\n" \
  "  stp x2, x3, [sp, #16]; stp x4, x5, [sp, #32]; stp x6, x7, [sp, #48]\n" \
  "  mov w0, w9; mov x1, sp; bl mpi_dispatch\n" \
  "  ldr x30, [sp, #104]; .cfi_restore x30; add sp, sp, #112; .cfi_adjust_cfa_offset -112; ret\n"
#endif

#define ENTRY(name, variant) \
  ".globl holdup_" name "; .type holdup_" name ", @function; .symver holdup_" name ", " name "@" UNSEEN_VERSION "\n" \
  "holdup_" name ": " PASS_NUMBER("(.Lrow + " #variant ")")
#define MPI(name, ...) ENTRY("MPI_" #name, 0) ENTRY("PMPI_" #name, 1) ".set .Lrow, .Lrow + 4\n"
#define MPIX(name, ...) ENTRY("MPIX_" #name, 0) ENTRY("PMPIX_" #name, 1) ".set .Lrow, .Lrow + 4\n"
#define MPI_AND_LARGE(name, ...) ENTRY("MPI_" #name "_c", 2) ENTRY("PMPI_" #name "_c", 3) MPI(name)

/* The frame is a struct mpi_frame of invocation.h. */
__asm__(".pushsection .text; .p2align 2; .set .Lrow, 0; .cfi_startproc\n"
#include "functions.def"
        ".p2align 4; .type mpi_enter, @function\n"
        "mpi_enter:\n" DISPATCH
        ".cfi_endproc; .size mpi_enter, . - mpi_enter; .popsection");
// clang-format on

#endif
