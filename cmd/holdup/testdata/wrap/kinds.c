#include "kinds.h"
#include <errno.h>
#include <stdarg.h>
#include <string.h>

long kind_integers(long a, long b, long c, long d, long e, long f, long g, signed char h) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

double kind_floats(float a, double b, double c, double d, double e, double f, double g, double h, double i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

long double kind_long_double(long double a, int b) { return a / b; }
_Complex long double kind_complex(_Complex long double a) { return a * 3; }
__int128 kind_wide(__int128 a) { return a * 3; }
struct pair kind_pair(struct pair pair, int more) {
  return (struct pair){pair.count + more, pair.weight / 2};
}

struct big kind_big(int first, struct big big, unsigned short last) {
  big.words[0] += first;
  big.words[39] += last;
  return big;
}

long kind_huge(struct huge huge) { return huge.words[199]; }

double kind_variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  for (int i = 1; i <= count; i++) sum += i * (i % 2 ? va_arg(list, double) : va_arg(list, int));
  va_end(list);
  return sum;
}

int kind_errno(void) {
  int before = errno;
  errno = EDOM;
  return before;
}

int kind_text(const char *text, const struct pair *pair, size_t *length, enum colour colour) {
  *length = text ? strlen(text) : 0;
  return pair ? -(int)colour : 0;
}

__attribute__((target("avx"))) four kind_avx(four a, four b, four c, four d, four e, four f, four g, four h,
                                             four on_stack) {
  return a + b + c + d + e + f + g + h * on_stack;
}

__attribute__((target("avx512f"))) eight kind_avx512(eight a, eight b) { return a * b; }

static int seven(void) { return 7; }
static int (*choose(void))(void) { return seven; }
int kind_chosen(void) __attribute__((ifunc("choose")));

int older(void) { return 1; }
int newer(void) { return 2; }
__asm__(".symver older, kind_versioned@OLD; .symver newer, kind_versioned@@NEW");

long kind_callback(long (*callback)(long), long argument) { return callback(argument) + 1; }

int (*const table_in_library[])(void) = {kind_errno};
