/* A program that uses MPI if it has it. With -DSTAND_IN, a library that stands in for MPI in serial runs. */
#include <dlfcn.h>
#include <stdio.h>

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

#else

extern int MPI_Init(void) __attribute__((weak)), PMPI_Barrier(void) __attribute__((weak));
extern int use_stand_in(void) __attribute__((weak));
int (*in_data)(void) = PMPI_Barrier;

int main(void) {
  printf("weak %d %d, dlsym %d\n", !!MPI_Init, !!in_data, !!dlsym(RTLD_DEFAULT, "MPI_Init"));
  if (use_stand_in) printf("%d\n", use_stand_in());
}

#endif
