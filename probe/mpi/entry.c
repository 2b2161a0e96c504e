/* The exported functions. Each one only passes its number to mpi_dispatch, with the arguments as words.
 *
 * The PMPI_ names are there because Fortran's bindings call those. Every name has the probe's first symbol
 * version, and not as its default: the loader binds calls to such a symbol, but dlsym passes it over. So a
 * program that looks for MPI, or for a function of a newer MPI, finds what it would find untraced. */
#ifndef HOLDUP_STATIC

// clang-format off
#define ENTRY(name, variant) \
  ".globl holdup_" name "; .type holdup_" name ", @function; .symver holdup_" name ", " name "@GLIBC_2.2.5\n" \
  "holdup_" name ": endbr64; mov $(.Lrow + " #variant "), %r11d; jmp mpi_enter\n"
#define MPI(name, ...) ENTRY("MPI_" #name, 0) ENTRY("PMPI_" #name, 1) ".set .Lrow, .Lrow + 4\n"
#define MPI_AND_LARGE(name, ...) ENTRY("MPI_" #name "_c", 2) ENTRY("PMPI_" #name "_c", 3) MPI(name)

/* The frame is a struct mpi_frame of invocation.h. */
__asm__(".pushsection .text; .set .Lrow, 0; .cfi_startproc\n"
#include "functions.def"
        ".p2align 4; .type mpi_enter, @function\n"
        "mpi_enter: sub $104, %rsp; .cfi_adjust_cfa_offset 104\n"
        "  mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp)\n"
        "  mov %rcx, 24(%rsp); mov %r8, 32(%rsp); mov %r9, 40(%rsp)\n"
        "  mov %r11d, %edi; mov %rsp, %rsi; call mpi_dispatch\n"
        "  add $104, %rsp; .cfi_adjust_cfa_offset -104; ret\n"
        ".cfi_endproc; .size mpi_enter, . - mpi_enter; .popsection");
// clang-format on

#endif
