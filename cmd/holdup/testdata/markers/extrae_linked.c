#include <stdio.h>

unsigned Extrae_is_initialized(void);
void Extrae_event(unsigned, unsigned long long), OMPItrace_event(unsigned, unsigned long long);
void Extrae_nevent(unsigned, unsigned *, unsigned long long *), extrae_event_(unsigned *, unsigned long long *);
char *Extrae_user_function(unsigned);

int main(void) {
  char *address = Extrae_user_function(1);
  printf("state %u, in main %d\n", Extrae_is_initialized(), address > (char *)main && address < (char *)main + 100);
  Extrae_event(1, 1);
  OMPItrace_event(1, 2);
  extrae_event_(&(unsigned){1}, &(unsigned long long){3});
  Extrae_nevent(1, (unsigned[]){1}, (unsigned long long[]){0});
  Extrae_user_function(0);
}
