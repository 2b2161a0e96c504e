/* A stand-in for CUDA, for machines without a GPU. Its functions have CUDA's names, but simpler arguments. */
#pragma once
#include "interface.h" /* the probe's, which another test holds to NVIDIA's headers */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REQUIRE(condition)                                                                                             \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };
#define FOR_EVER (3600ULL * SECOND)

static inline uint64_t nanos_of(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * (uint64_t)SECOND + time.tv_nsec;
}

static inline uint64_t now(void) { return nanos_of(CLOCK_MONOTONIC); }

/* For programs. Streams and events are small numbers. While a recording is replayed, it decides every length. */
int cudaFree(void *memory);
int cudaLaunchKernel(const char *name, uint64_t nanos, int stream); /* fails without a name or a stream */
int cudaMemcpy(size_t bytes, int from, int to);
int cudaMemcpyFromSymbol(void);
int cudaMemcpyPeerAsync(size_t bytes, int stream);
int cudaMemsetAsync(size_t bytes, int stream);
int cudaEventRecord(int event, int stream);
int cudaEventQuery(int event);
int cudaEventSynchronize(int event);
int cudaStreamWaitEvent(int stream, int event);
int cudaStreamSynchronize(int stream);
int cudaDeviceSynchronize(void);
int cudaStreamBeginCapture(void);
int cudaStreamEndCapture(void);
int cudaGraphLaunch(int stream);
int cuLaunchKernel(const char *name, uint64_t nanos, int stream);

/* Takes the records of the calls that follow, and their times, from a file. */
void cuReplay(const char *path);

/* How long the recorded program took from its last call to its next. */
uint64_t cuReplayPause(void);

/* How much longer the device has been idle than in the recording, because this program was late. */
uint64_t cuReplayDelay(void);

/* The rest is between the driver and CUPTI. */

/* Whether the calling thread's calls leave the captures of others alone. */
bool cuThreadIsRelaxed(void);

/* The numbers are NVIDIA's. */
#define EACH_FUNCTION(X)                                                                                               \
  X(DOMAIN_RUNTIME, 22, cudaFree, "_v3020")                                                                            \
  X(DOMAIN_RUNTIME, 31, cudaMemcpy, "_v3020")                                                                          \
  X(DOMAIN_RUNTIME, 40, cudaMemcpyFromSymbol, "_v3020")                                                                \
  X(DOMAIN_RUNTIME, 51, cudaMemsetAsync, "_v3020")                                                                     \
  X(DOMAIN_RUNTIME, 131, cudaStreamSynchronize, "_v3020")                                                              \
  X(DOMAIN_RUNTIME, 135, cudaEventRecord, "_v3020")                                                                    \
  X(DOMAIN_RUNTIME, 137, cudaEventSynchronize, "_v3020")                                                               \
  X(DOMAIN_RUNTIME, 138, cudaEventQuery, "_v3020")                                                                     \
  X(DOMAIN_RUNTIME, 147, cudaStreamWaitEvent, "_v3020")                                                                \
  X(DOMAIN_RUNTIME, 161, cudaMemcpyPeerAsync, "_v4000")                                                                \
  X(DOMAIN_RUNTIME, 165, cudaDeviceSynchronize, "_v3020")                                                              \
  X(DOMAIN_RUNTIME, 211, cudaLaunchKernel, "_v7000")                                                                   \
  X(DOMAIN_RUNTIME, 311, cudaGraphLaunch, "_v10000")                                                                   \
  X(DOMAIN_RUNTIME, 315, cudaStreamBeginCapture, "_v10000")                                                            \
  X(DOMAIN_RUNTIME, 319, cudaStreamEndCapture, "_v10000")                                                              \
  X(DOMAIN_DRIVER, 307, cuLaunchKernel, "")

enum { RECORD_DRIVER_CALL = 4, RECORD_RUNTIME_CALL = 5, LARGEST_RECORD = 216 };

/* As in CUDA 13.0. */
static inline size_t size_of_record(uint32_t kind) {
  switch (kind) {
  case RECORD_KERNEL: return 216;
  case RECORD_COPY:
  case RECORD_PEER_COPY: return 96;
  case RECORD_SET: return 88;
  case RECORD_EVENT:
  case RECORD_WAIT: return 56;
  default: return REQUIRE(kind == RECORD_DRIVER_CALL || kind == RECORD_RUNTIME_CALL), 40;
  }
}

union record {
  uint32_t kind;
  struct kernel_record kernel;
  struct copy_record copy;
  struct event_record event;
  struct wait_record wait;
  struct {
    uint32_t kind, function;
    uint64_t start, end;
    uint32_t process, thread, correlation;
  } call;
  uint8_t bytes[LARGEST_RECORD];
};

/* The start of a device's operation, which its end follows, or NULL for another record. */
static inline uint64_t *times_of(union record *record) {
  if (record->kind == RECORD_KERNEL) return &record->kernel.start;
  bool copies = record->kind == RECORD_COPY || record->kind == RECORD_PEER_COPY || record->kind == RECORD_SET;
  return copies ? &record->copy.start : NULL;
}

/* CUPTI fills this in. The times of a record are CLOCK_MONOTONIC's. */
extern struct tool {
  void (*call)(uint32_t domain, uint32_t id, const struct api_call *call);
  void (*record)(const union record *record);
} cuTool;
