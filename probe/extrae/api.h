/* Extrae's types, and the many names that each of its functions goes by. */
#pragma once
#include "core/real.h"

/* A library that defines this is an Extrae. */
#define IN_EVERY_EXTRAE "Extrae_event"

enum { OUTLINED_FUNCTION_TYPE = 60000018, USER_FUNCTION_TYPE = 60000019 };

struct user_communication {
  uint32_t is_receive, tag, size, partner;
  int64_t id;
};

struct combined_events {
  int32_t counters, callers, user_function;
  uint32_t count;
  const uint32_t *types;
  const uint64_t *values;
  uint32_t communication_count;
  struct user_communication *communications;
};

enum { NO_USER_FUNCTION = -1, ENTER_USER_FUNCTION = 1 };

// NOLINTBEGIN(bugprone-macro-parentheses): these make declarations

/* Exports a function under a name that a program may also have given to one of its own; see other_names.c. The stub
 * is followed by a struct other_name. */
// clang-format off
#ifdef __x86_64__
#define PASS_OTHER_NAME "endbr64; lea 1f(%rip), %r11; jmp extrae_by_other_name\n"
#else
#define PASS_OTHER_NAME "hint #34; adr x9, 1f; b extrae_by_other_name\n"
#endif
#define EXPORT_AS(name, function) \
  __asm__(".pushsection .text; .p2align 2; .globl " #name "; .type " #name ", @function\n" \
          #name ": .cfi_startproc; " PASS_OTHER_NAME \
          ".cfi_endproc; .size " #name ", . - " #name "; .p2align 2\n" \
          "1: .long " #function " - 1b, 2f - 1b; .asciz \"" #name "\"; .p2align 2; .popsection\n" \
          ".pushsection .bss; .p2align 3; 2: .zero 24; .popsection");
// clang-format on

/* Starts the definition of extrae_c_NAME, which is exported with each prefix. */
#define C_FUNCTION(result, name, parameters)                                                                           \
  __attribute__((used)) result extrae_c_##name parameters;                                                             \
  EXPORT extern __typeof__(extrae_c_##name) Extrae_##name __attribute__((alias("extrae_c_" #name)));                   \
  EXPORT_AS(OMPItrace_##name, extrae_c_##name)                                                                         \
  EXPORT_AS(MPItrace_##name, extrae_c_##name)                                                                          \
  EXPORT_AS(OMPtrace_##name, extrae_c_##name)                                                                          \
  EXPORT_AS(SEQtrace_##name, extrae_c_##name)                                                                          \
  result extrae_c_##name parameters

#define FORTRAN_SPELLINGS(lower, upper, function)                                                                      \
  EXPORT_AS(lower, function) EXPORT_AS(lower##_, function) EXPORT_AS(lower##__, function) EXPORT_AS(upper, function)

#define FORTRAN_FUNCTION(name, NAME, parameters)                                                                       \
  __attribute__((used)) void fortran_extrae_##name parameters;                                                         \
  FORTRAN_SPELLINGS(extrae_##name, EXTRAE_##NAME, fortran_extrae_##name)                                               \
  FORTRAN_SPELLINGS(ompitrace_##name, OMPITRACE_##NAME, fortran_extrae_##name)                                         \
  FORTRAN_SPELLINGS(mpitrace_##name, MPITRACE_##NAME, fortran_extrae_##name)                                           \
  FORTRAN_SPELLINGS(omptrace_##name, OMPTRACE_##NAME, fortran_extrae_##name)                                           \
  FORTRAN_SPELLINGS(seqtrace_##name, SEQTRACE_##NAME, fortran_extrae_##name)                                           \
  void fortran_extrae_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

/* Whatever name a call came by, it goes on to the library's plain C function. */
#define NEXT(name) FORWARD_TO(__typeof__(&extrae_c_##name), "Extrae_" #name)
#define FORWARD(name, ...)                                                                                             \
  do {                                                                                                                 \
    __auto_type next_ = NEXT(name);                                                                                    \
    if (next_) FORWARDED(next_(__VA_ARGS__));                                                                          \
  } while (0)
