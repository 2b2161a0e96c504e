/* A program that uses MPI if it has it. With -DSTAND_IN, a library that stands in for MPI in serial runs.
 * With -DPLUGIN, a plugin that uses MPI if it has it, or with -DNEEDS_MPI always. The program opens the libraries that
 * its arguments name: each privately, or for everyone if it follows the word "global". */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifdef STAND_IN

int MPI_Init(void) { return puts("stand-in"), 0; }

int MPI_Allreduce(const int *in, int *out, int count, int type, int operation, int communicator) {
  return *out = *in + count + type + operation + communicator, 0;
}

int MPI_Reduce(const int *in, int *out, int count, int type, int operation, int root, int communicator) {
  return MPI_Allreduce(in, out, count, type, operation + root, communicator);
}

int use_stand_in(void) {
  int in = 1, out = 0;
  MPI_Init();
  MPI_Reduce(&in, &out, 2, 3, 4, 5, 6);
  return out;
}

#elif defined PLUGIN

#ifndef NEEDS_MPI
__attribute__((weak))
#endif
extern int
MPI_Init(void);

__attribute__((constructor)) static void start(void) {
  int (*volatile init)(void) = MPI_Init;
  printf("the plugin has %s\n", init ? "MPI" : "no MPI");
}

#else

extern int MPI_Init(void) __attribute__((weak)), PMPI_Barrier(void) __attribute__((weak));
extern int use_stand_in(void) __attribute__((weak));
int (*in_data)(void) = PMPI_Barrier;

int main(int argc, char **argv) {
  printf("weak %d %d, dlsym %d\n", !!MPI_Init, !!in_data, !!dlsym(RTLD_DEFAULT, "MPI_Init"));
  if (use_stand_in) printf("%d\n", use_stand_in());
  dlerror();
  for (int i = 1; i < argc; i++) {
    int scope = strcmp(argv[i - 1], "global") ? RTLD_LOCAL : RTLD_GLOBAL;
    if (strcmp(argv[i], "global") && !dlopen(argv[i], RTLD_LAZY | scope)) return 1;
  }
  return dlerror() != NULL;
}

#endif
