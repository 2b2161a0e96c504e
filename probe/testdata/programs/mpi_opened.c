/* Reaches MPI only through a library that it opens: MPI itself, whose functions it takes by name, or with a second
 * argument a plugin that it binds deeply. With -DPLUGIN it is that plugin. MPICH's constants need no library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

#ifdef PLUGIN

int run(void) { return MPI_Init(0, 0) || MPI_Barrier(MPI_COMM_WORLD) || MPI_Finalize(); }

#else

#define BY_NAME(name) ((__typeof__(name) *)dlsym(library, #name))
int run(void);

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], argc > 2 ? RTLD_NOW | RTLD_DEEPBIND : RTLD_LAZY);
  if (!library) return 1;
  if (argc > 2) return BY_NAME(run)();
  return BY_NAME(MPI_Init)(0, 0) || BY_NAME(MPI_Barrier)(MPI_COMM_WORLD) || BY_NAME(MPI_Finalize)();
}

#endif
