/* Calls MPI_Init through dlsym. With an argument it then calls MPI as usual, and else it goes on that way. */
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char **argv) {
  int (*init)(int *, char ***) = dlsym(RTLD_DEFAULT, "MPI_Init"),
                          (*finalize)(void) = dlsym(RTLD_DEFAULT, "MPI_Finalize");
  init(&argc, &argv);
  return argc > 1 ? MPI_Finalize() : finalize();
}
