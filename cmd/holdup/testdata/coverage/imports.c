/* Imports functions that no runtime has yet, beside some that holdup wraps or knows to need no wrapper. */
#define IMPORT(name)                                                                                                   \
  void name(void) __attribute__((weak));                                                                               \
  void call_##name(void) { name(); }

IMPORT(GOMP_barrier_of_the_future)
IMPORT(__kmpc_future_barrier)
IMPORT(MPI_Future_wait)

IMPORT(GOMP_barrier)
IMPORT(GOMP_loop_dynamic_next)
IMPORT(__kmpc_fork_call)
IMPORT(PMPI_Allreduce_c)
IMPORT(MPI_Comm_rank)

int main(void) {}
