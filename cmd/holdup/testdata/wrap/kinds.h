#pragma once
#include <stddef.h>

typedef double four __attribute__((vector_size(32)));
typedef double eight __attribute__((vector_size(64)));
struct pair {
  long count;
  double weight;
};
struct big {
  long words[40];
};
struct huge {
  long words[200];
};
enum colour { RED, GREEN = 5 };
#define KILO 1000

long kind_integers(long a, long b, long c, long d, long e, long f, long g, signed char h);
double kind_floats(float a, double b, double c, double d, double e, double f, double g, double h, double i);
long double kind_long_double(long double a, int b);
_Complex long double kind_complex(_Complex long double a);
__int128 kind_wide(__int128 a);
struct pair kind_pair(struct pair pair, int more);
struct big kind_big(int first, struct big big, unsigned short last);
long kind_huge(struct huge huge);
double kind_variadic(int count, ...);
int kind_errno(void);
int kind_text(const char *text, const struct pair *pair, size_t *length, enum colour);
__attribute__((target("avx"))) four kind_avx(four a, four b, four c, four d, four e, four f, four g, four h,
                                             four on_stack);
__attribute__((target("avx512f"))) eight kind_avx512(eight a, eight b);
int kind_chosen(void);
int kind_versioned(void);
long kind_callback(long (*callback)(long), long argument);
