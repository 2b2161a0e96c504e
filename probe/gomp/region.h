/* A parallel region. libgomp waits out of sight, so the probe puts itself between it and the region's body. */
#pragma once
#include "member.h"

typedef void (*body_function)(void *data);

/* Stands in for the region's data, and its address is the team. Every member reads it, so it has a cache
 * line to itself and is not written while the region lasts. */
struct region {
  void *reductions; /* libgomp takes them from the first word of the data */
  body_function body;
  void *data;
  struct runtime *runtime;
  uint32_t stack;
  pid_t pid;
} __attribute__((aligned(64)));

/* Stands in for the body. */
void gomp_run(void *region);

/* Makes the caller the master of a region whose body, data and runtime are set. */
void gomp_fork(struct region *region, const void *site);

/* The master has done its part. */
void gomp_master_arrive(const struct region *region);

/* The runtime has joined the team. */
void gomp_join(const struct region *region);

/* The arguments that follow the body and its data, by how many there are in all. */
#define REGION_WORDS_6 long c, long d, long e, long f
#define REGION_WORDS_7 REGION_WORDS_6, long g
#define REGION_WORDS_8 REGION_WORDS_7, long h
#define REGION_PASS_6 c, d, e, f
#define REGION_PASS_7 REGION_PASS_6, g
#define REGION_PASS_8 REGION_PASS_7, h
#define REGION_PADDED_6 REGION_PASS_6, 0, 0
#define REGION_PADDED_7 REGION_PASS_7, 0
#define REGION_PADDED_8 REGION_PASS_8

#define REGION_WRAPPER(name, version, words, traced)                                                                   \
  static long wrap_##name(body_function body, void *data, REGION_WORDS_##words) {                                      \
    struct runtime *runtime = runtime_of(body);                                                                        \
    if (runtime->has_ompt) return runtime_function(runtime, ID_##name)((long)body, data, REGION_PASS_##words);         \
    return traced(body, data, REGION_PADDED_##words, runtime, ID_##name, SITE);                                        \
  }                                                                                                                    \
  EXPORT_GOMP(name, version);
