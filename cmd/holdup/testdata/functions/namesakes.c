/* Functions of the program's own that have names of Extrae's. With SPELLINGS, it calls Extrae by such names. */
#include <stdio.h>

#ifdef SPELLINGS
typedef void event(const int *type, const long *value);
event extrae_event, extrae_event__, EXTRAE_EVENT, mpitrace_event_;

int main(void) {
  event *const spellings[] = {extrae_event, extrae_event__, EXTRAE_EVENT, mpitrace_event_};
  for (int i = 0; i < 4; i++) spellings[i](&(int){7}, &(long){1}), spellings[i](&(int){7}, &(long){0});
}
#else
double extrae_event(int a, int b, int c, int d, int e, int f, int g, double h);
int MPItrace_init(int a);

#ifdef LIBRARY
double extrae_event(int a, int b, int c, int d, int e, int f, int g, double h) { return a + b + c + d + e + f + g + h; }
int MPItrace_init(int a) { return 2 * a; }
#else
int main(void) { printf("%g %d\n", extrae_event(1, 2, 3, 4, 5, 6, 7, 2.5), MPItrace_init(4)); }
#endif
#endif
