/* Is linked to MPI, and yet takes some of its functions by dlsym. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

#define BY_NAME(scope, name) ((__typeof__(name) *)dlsym(scope, #name))

int main(int argc, char **argv) {
  return BY_NAME(RTLD_DEFAULT, MPI_Init)(&argc, &argv) || MPI_Barrier(MPI_COMM_WORLD) ||
         BY_NAME(RTLD_DEFAULT, MPI_Barrier)(MPI_COMM_WORLD) || BY_NAME(RTLD_NEXT, PMPI_Barrier)(MPI_COMM_WORLD) ||
         BY_NAME(dlopen(0, RTLD_LAZY), MPI_Barrier)(MPI_COMM_WORLD) || MPI_Finalize();
}
