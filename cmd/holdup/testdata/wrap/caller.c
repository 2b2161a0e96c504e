/* Calls each function of kinds.c, and prints all that a wrapper could get wrong. */
#define _GNU_SOURCE
#include "kinds.h"
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

int old_versioned(void);
__asm__(".symver old_versioned, kind_versioned@OLD");
void kind_absent(void) __attribute__((weak));
extern int (*const table_in_library[])(void);
static int (*volatile in_data)(void) = kind_errno;

__attribute__((target("avx"))) static void avx(void) {
  four v = {1, 2, 3, 4}, sum = kind_avx(v, v, v, v, v, v, v, v * v, v + v);
  printf("%g %g %g %g\n", sum[0], sum[1], sum[2], sum[3]);
}

__attribute__((target("avx512f"))) static void avx512(void) {
  eight v = {1, 2, 3, 4, 5, 6, 7, 8}, product = kind_avx512(v, v);
  printf("%g %g %g\n", product[0], product[3], product[7]);
}

static long on_fiber_result;
static void on_fiber(void) { on_fiber_result = kind_integers(1, 1, 1, 1, 1, 1, 2, 3); }

/* The page above this stack cannot be read. */
static void at_the_end_of_a_stack(void) {
  enum { SIZE = 64 << 10 };
  static ucontext_t fiber, back;
  char *stack = mmap(NULL, SIZE + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(stack + SIZE, 4096, PROT_NONE);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
  fiber.uc_link = &back;
  makecontext(&fiber, on_fiber, 0);
  swapcontext(&back, &fiber);
  printf("%ld\n", on_fiber_result);
}

static long deeper(long depth) { return depth ? kind_callback(deeper, depth - 1) : 0; }

static void addresses(void) {
  Dl_info info;
  void *looked_up = dlsym(RTLD_NEXT, "kind_wide");
  dladdr(looked_up, &info);
  printf("%s %s %d\n", strrchr(info.dli_fname, '/'), info.dli_sname, info.dli_saddr == looked_up);
  printf("%d %d %d\n", in_data == kind_errno, table_in_library[0] == kind_errno, kind_absent != NULL);
}

int main(void) {
  printf("%ld\n", kind_integers(1, 2, 3, 4, 5, 6, -9007199254740993, -8));
  printf("%a\n", kind_floats(0.5F, 2, 3, 4, 5, 6, 7, 8, 9.25));
  printf("%La\n", kind_long_double(1, 3));
  _Complex long double complex = kind_complex(1.1L + 2.2iL);
  printf("%La %La\n", __real__ complex, __imag__ complex);
  printf("%ld\n", (long)(kind_wide((__int128)5 << 64) >> 64));
  struct pair pair = kind_pair((struct pair){40, 3}, 2);
  struct big big = kind_big(-1, (struct big){{10, [39] = 20}}, 65535);
  printf("%ld %g %ld %ld\n", pair.count, pair.weight, big.words[0], big.words[39]);
  printf("%ld\n", kind_huge((struct huge){{[199] = 77}}));
  printf("%g\n",
         kind_variadic(21, 1., 2, 3., 4, 5., 6, 7., 8, 9., 10, 11., 12, 13., 14, 15., 16, 17., 18, 19., 20, 21.));
  errno = ERANGE;
  int before = kind_errno(), after = errno;
  printf("%d %d\n", before, after);
  size_t length = 99;
  feclearexcept(FE_ALL_EXCEPT);
  kind_text("tab\there", &pair, &length, GREEN);
  kind_text(NULL, NULL, &length, RED);
  printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
  if (__builtin_cpu_supports("avx")) avx();
  if (__builtin_cpu_supports("avx512f")) avx512();
  printf("%d %d %d %ld\n", kind_chosen(), kind_versioned(), old_versioned(), deeper(100));
  in_data();
  at_the_end_of_a_stack();
  addresses();
}
