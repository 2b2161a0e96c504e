/* An ordinary preloaded wrapper that counts calls, for the functions that NAMES lists as COUNT(name). */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define COUNT(name)                                                                                                    \
  __attribute__((used)) static long calls_of_##name;                                                                   \
  __attribute__((used)) static void *real_##name;                                                                      \
  __asm__(".text; .globl " #name "; .type " #name ", @function\n" #name ": lock incq calls_of_" #name                  \
          "(%rip); jmp *real_" #name "(%rip)");                                                                        \
  __attribute__((constructor)) static void find_##name(void) { real_##name = dlsym(RTLD_NEXT, #name); }                \
  __attribute__((destructor)) static void print_##name(void) { fprintf(stderr, #name " %ld\n", calls_of_##name); }

NAMES
