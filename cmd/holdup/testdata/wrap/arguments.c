/* Calls with many arguments on the stack, and calls from large frames. With -DLIBRARY it has the functions. */
#include <alloca.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define TEN(x) x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9
#define HUNDRED(x) TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x)
#define FOUR_HUNDRED(x) HUNDRED(x), HUNDRED(x + 1), HUNDRED(x + 2), HUNDRED(x + 3)

/* Compilers copy these in different ways. */
#define TABLES(X) X(100) X(900) X(40000)
#define DECLARE(n)                                                                                                     \
  struct table##n {                                                                                                    \
    long cells[n];                                                                                                     \
  };                                                                                                                   \
  long sum_table##n(struct table##n table);
TABLES(DECLARE)
long sum_list(int count, ...);
uintptr_t stack_position(void);

#ifdef LIBRARY

#define DEFINE(n)                                                                                                      \
  long sum_table##n(struct table##n table) {                                                                           \
    long sum = 0;                                                                                                      \
    for (int i = 0; i < n; i++) sum += table.cells[i];                                                                 \
    return sum;                                                                                                        \
  }
TABLES(DEFINE)

long sum_list(int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = 0;
  while (count--) sum += va_arg(list, int);
  va_end(list);
  return sum;
}

uintptr_t stack_position(void) { return (uintptr_t)__builtin_frame_address(0); }

#else

#define CALL(n)                                                                                                        \
  static NOINLINE void pass_table##n(void) {                                                                           \
    static struct table##n table;                                                                                      \
    for (int i = 0; i < n; i++) table.cells[i] = i;                                                                    \
    printf("%ld\n", sum_table##n(table));                                                                              \
  }
TABLES(CALL)

static NOINLINE void pass_list(int size) {
  char *volatile scratch = alloca(size);
  scratch[0] = 0;
  printf("%ld\n", sum_list(1200, FOUR_HUNDRED(0), FOUR_HUNDRED(10), FOUR_HUNDRED(20)));
}

/* Its buffer is no argument, so it must not be copied. */
static NOINLINE void call_beside_buffer(void) {
  volatile char buffer[1 << 20];
  buffer[0] = 0;
  printf("%d\n", (uintptr_t)buffer - stack_position() < 8192);
}

static void *on_tight_stack(void *unused) { return pass_table40000(), unused; }

int main(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "tight")) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    return pthread_create(&thread, &attributes, on_tight_stack, NULL) || pthread_join(thread, NULL);
  }
  pass_table100(), pass_table900(), pass_table40000(), pass_list(argc);
  if (argc == 1) call_beside_buffer();
}

#endif
