/* The programs whose records are in recorded/. Usage: cases NAME FILE
 * Between two calls, each works for as long as the recorded one did. It prints how late it was in all, in seconds. */
#include "standin.h"
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

enum { ROUNDS = 150 };

#define WORK(name, clock)                                                                                              \
  static __attribute__((noipa)) void name(void) {                                                                      \
    uint64_t until = nanos_of(clock) + cuReplayPause(), sum = 1;                                                       \
    while (nanos_of(clock) < until)                                                                                    \
      for (int i = 0; i < 50000; i++) __asm__ volatile("" : "+r"(sum) : "r"(sum * 3));                                 \
  }

/* On a busy machine, the culprits still get their CPU time, and the decoy still ends in time. It uses the most CPU
 * time, but only while the GPU works. */
WORK(prepare_batch, CLOCK_THREAD_CPUTIME_ID)
WORK(decode, CLOCK_THREAD_CPUTIME_ID)
WORK(decoy, CLOCK_MONOTONIC)

static void starved(void) {
  for (int round = 0; round < ROUNDS; round++) {
    prepare_batch();
    cudaLaunchKernel("_Z4stepd", 0, 0);
    decoy();
    cudaDeviceSynchronize();
  }
  cudaMemcpyFromSymbol();
}

static sem_t request, batch;

static void *load_batches(void *unused) {
  for (int round = 0; round < ROUNDS; round++) {
    sem_wait(&request);
    decode();
    sem_post(&batch);
  }
  return unused;
}

static void loaded(void) {
  pthread_t loader;
  sem_init(&request, 0, 0);
  sem_init(&batch, 0, 0);
  pthread_create(&loader, NULL, load_batches, NULL);
  for (int round = 0; round < ROUNDS; round++) {
    sem_post(&request);
    sem_wait(&batch);
    cudaLaunchKernel("_Z4stepd", 0, 0);
    decoy();
    cudaStreamSynchronize(0);
  }
  pthread_join(loader, NULL);
  cudaMemcpyFromSymbol();
}

static void graph(void) {
  cudaStreamBeginCapture();
  for (int node = 0; node < 4; node++) cudaLaunchKernel("_Z4stepd", 0, 1);
  cudaStreamEndCapture();
  for (int round = 0; round < ROUNDS; round++) {
    prepare_batch();
    cudaGraphLaunch(1);
    decoy();
    cudaStreamSynchronize(1);
  }
  cudaMemcpyFromSymbol();
}

static void streams(void) {
  for (int round = 0; round < ROUNDS; round++) {
    cudaLaunchKernel("_Z11slow_kerneld", 0, 1);
    cudaEventRecord(0, 1);
    cudaStreamWaitEvent(2, 0);
    cudaLaunchKernel("_Z7nothingv", 0, 2);
    cudaStreamSynchronize(2);
  }
}

static void healthy(void) {
  cudaLaunchKernel("_Z4stepd", 0, 0);
  for (int round = 0; round < ROUNDS; round++) {
    cudaLaunchKernel("_Z4stepd", 0, 0);
    decoy();
  }
  cudaDeviceSynchronize();
  cudaMemcpyFromSymbol();
}

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  cuReplay(argv[2]);
  cudaFree(NULL);
#define RUN_IF_NAMED(function)                                                                                         \
  if (!strcmp(argv[1], #function)) function()
  RUN_IF_NAMED(starved);
  RUN_IF_NAMED(loaded);
  RUN_IF_NAMED(graph);
  RUN_IF_NAMED(streams);
  RUN_IF_NAMED(healthy);
  printf("%f\n", (double)cuReplayDelay() / SECOND);
  return 0;
}
