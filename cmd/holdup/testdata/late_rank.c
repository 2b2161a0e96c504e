/* Rank 0 waits 0.5 s in all for rank 1's extra_work. Then messages to themselves fill a small trace several times. */
#include "await_room.h"
#include <mpi.h>
#include <time.h>

static double cpu_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

__attribute__((noinline)) static void extra_work(void) {
  for (double end = cpu_seconds() + 0.02; cpu_seconds() < end;)
    for (volatile int i = 0; i < 100000; i++) continue;
}

int main(int count, char **arguments) {
  int rank, out = 1, in;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = 0; round < 25; round++) {
    if (rank == 1) extra_work();
    MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  for (int i = 0; i < 40000; i++) {
    if (i % 100 == 0) await_room(24000);
    MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
