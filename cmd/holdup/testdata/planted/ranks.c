// Planted bottlenecks among ranks. Usage: ranks CASE
#include "work.h"
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

WORK(culprit)
WORK(decoy)

enum { ROUNDS = 10, LARGE = 1 << 20 };

static void late_sender(int rank) {
  int word = 0;
  if (rank == 1) culprit(20);
  decoy(2);
  if (rank == 1) MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  else MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void late_receiver(int rank) {
  static char buffer[LARGE];
  if (rank == 1) culprit(20);
  decoy(2);
  if (rank == 1) MPI_Recv(buffer, LARGE, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else MPI_Ssend(buffer, LARGE, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
}

static void polling(int rank) {
  MPI_Request request;
  if (rank == 1) culprit(20);
  decoy(2);
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void hybrid(int rank) {
#pragma omp parallel for num_threads(2)
  for (int part = 0; part < 2; part++) {
    if (rank == 1 && part == 1) culprit(20);
    decoy(2);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

static void ping_pong(int rank) {
  int word = 0;
  late_sender(rank);
  MPI_Sendrecv_replace(&word, 1, MPI_INT, !rank, 0, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void hang(int rank) {
  int word;
  MPI_Request request;
  printf("%d %d\n", getppid(), getpid());
  fflush(stdout);
  if (rank == 0) MPI_Recv(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else if (rank == 1) MPI_Barrier(MPI_COMM_WORLD);
  else MPI_Ibarrier(MPI_COMM_WORLD, &request), MPI_Wait(&request, MPI_STATUS_IGNORE);
  abort();
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*round)(int);
  } cases[] = {{"late-sender", late_sender}, {"late-receiver", late_receiver}, {"polling", polling},
               {"hybrid", hybrid},           {"ping-pong", ping_pong},         {"hang", hang}};
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    for (int round = 0; round < ROUNDS && !strcmp(argv[1], cases[i].name); round++) cases[i].round(rank);
  MPI_Finalize();
}
