/* Waits as often as it can, for some seconds: `dense messages|conditions|regions SECONDS`. */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static double deadline;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Reads the clock only now and then, so that it takes no part in the pace. */
static bool is_over(long round) { return round % 1024 == 0 && now() > deadline; }

#ifdef WITH_MPI
static void pass_messages(void) {
  int rank, going_on = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long round = 1; going_on; round++) {
    if (rank == 0) {
      going_on = !is_over(round);
      MPI_Send(&going_on, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    MPI_Recv(&going_on, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(&going_on, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
}
#endif

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_taken = PTHREAD_COND_INITIALIZER;
static long turns;
static bool stopped;

static void *take_turns(void *parity) {
  pthread_mutex_lock(&turn_lock);
  while (!stopped) {
    if (turns % 2 != (parity != NULL)) {
      pthread_cond_wait(&turn_taken, &turn_lock);
      continue;
    }
    stopped = is_over(++turns);
    pthread_cond_signal(&turn_taken);
  }
  pthread_mutex_unlock(&turn_lock);
  return NULL;
}

static void run_regions(void) {
  while (now() < deadline) {
#pragma omp parallel num_threads(2)
    for (double end = now() + 5e-6; now() < end;) continue;
  }
}

int main(int count, char **words) {
  if (count != 3) return 2;
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  deadline = now() + atof(words[2]);
  pass_messages();
  return MPI_Finalize();
#endif
  deadline = now() + atof(words[2]);
  if (strcmp(words[1], "regions") == 0) {
    run_regions();
    return 0;
  }
  pthread_t other;
  pthread_create(&other, NULL, take_turns, words);
  take_turns(NULL);
  return pthread_join(other, NULL);
}
