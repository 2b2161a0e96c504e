/* Lets a folder follow the life of the process and its threads, though the core does not know it. */
#pragma once
#include "base.h"

struct thread;

enum area_id {
  AREA_MPI,
  AREA_FRAMES,
  AREA_ANNOTATIONS,
  AREA_PUT_OFF,
  AREA_MARKERS,
  AREA_COUNTERS,
  AREA_IO,
  AREA_MEMORY,
  AREA_WRAP,
  AREA_PYTHON,
  AREA_CUDA,
  AREA_POLL,
  AREA_COUNT
};

/* Any may be NULL. All run inside the probe. */
struct area {
  /* Before the first thread starts. After a fork, every id of the parent's is stale. */
  void (*image_start)(struct thread *thread, bool forked);
  /* After the thread's start event, and before its finish or exit event. */
  void (*thread_start)(struct thread *thread, uint64_t ticks);
  void (*thread_end)(struct thread *thread, uint64_t ticks, bool exiting);
  /* In the thread's first traced_thread() after a pause that may have hidden calls. Use call_before_event. */
  void (*thread_resume)(struct thread *thread);
};

#define AREA(...)                                                                                                      \
  __attribute__((used, section("holdup_areas"), aligned(8))) static const struct area this_area = {__VA_ARGS__}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker names them
extern HIDDEN const struct area __start_holdup_areas[], __stop_holdup_areas[];

#define TELL_AREAS(what, ...)                                                                                          \
  for (const struct area *area_ = __start_holdup_areas; area_ < __stop_holdup_areas; area_++)                          \
    if (area_->what) area_->what(__VA_ARGS__)
