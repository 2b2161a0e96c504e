/* Usage: kernels empty|training|starved
 * Prints the seconds that a launch or a step took, and how long the GPU worked and had to wait for `prepare`. */
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

static __device__ unsigned long long worked;

static __device__ unsigned long long device_nanos() {
  unsigned long long nanos;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanos));
  return nanos;
}

__global__ void empty() {}

__global__ void layer(unsigned long long nanos) {
  unsigned long long began = device_nanos(), passed = 0;
  while (passed < nanos) passed = device_nanos() - began;
  worked += passed;
}

static double seconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  exit(1);
}

extern "C" __attribute__((noinline)) double prepare(double length) {
  double began = seconds();
  while (seconds() - began < length)
    for (int i = 0; i < 50000; i++) asm volatile("");
  return seconds() - began;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  bool is_empty = !strcmp(argv[1], "empty"), starves = !strcmp(argv[1], "starved");
  int steps = is_empty ? 200000 : 300, layers = 60;
  empty<<<1, 1>>>();
  layer<<<1, 1>>>(0);
  check(cudaDeviceSynchronize());

  double began = seconds(), idle = 0;
  for (int step = 0; step < steps; step++) {
    if (is_empty) {
      empty<<<1, 1>>>();
      continue;
    }
    if (starves) idle += prepare(0.004);
    if (starves) layer<<<1, 1>>>(6000000);
    for (int i = 0; !starves && i < layers; i++) layer<<<1, 1>>>(100000);
    check(cudaDeviceSynchronize());
  }
  check(cudaDeviceSynchronize());
  double each = (seconds() - began) / steps;

  unsigned long long nanos;
  check(cudaMemcpyFromSymbol(&nanos, worked, sizeof nanos));
  printf("RESULT {\"each\": %.12f, \"steps\": %d, \"busy\": %f, \"idle\": %f}\n", each, steps, nanos * 1e-9, idle);
  return 0;
}
