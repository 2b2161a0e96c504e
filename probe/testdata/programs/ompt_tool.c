/* A user's own OMPT tool. It prints what it saw, and checks that its data is left alone. */
#include <omp-tools.h>
#include <stdio.h>
#include <stdlib.h>

enum { MARK = 42 };

static _Atomic int begun, ended, members, waits, spoiled;

static void on_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *region) {
  (void)task, (void)frame;
  spoiled += region->value != 0;
  region->value = MARK;
  begun++;
}

static void on_end(ompt_data_t *region) {
  spoiled += region->value != MARK;
  ended++;
}

static void on_member(ompt_scope_endpoint_t endpoint, ompt_data_t *region) {
  members += endpoint == ompt_scope_begin && region->value == MARK;
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint) {
  (void)kind;
  waits += endpoint == ompt_scope_begin;
}

static ompt_finalize_tool_t finalize_tool;

void end_tool(void) { finalize_tool(); }

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data) {
  (void)device;
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  ompt_get_callback_t get = (ompt_get_callback_t)lookup("ompt_get_callback");
  finalize_tool = (ompt_finalize_tool_t)lookup("ompt_finalize_tool");
  ompt_callback_t callback = NULL;
  spoiled += data->value != MARK || get(ompt_callback_task_schedule, &callback);
  printf("set: %d\n", set(ompt_callback_parallel_begin, (ompt_callback_t)on_begin));
  set(ompt_callback_parallel_end, (ompt_callback_t)on_end);
  set(ompt_callback_implicit_task, (ompt_callback_t)on_member);
  set(ompt_callback_sync_region_wait, (ompt_callback_t)on_wait);
  return !getenv("TOOL_DECLINES");
}

static void finalize(ompt_data_t *data) { printf("finalized: %d\n", data->value == MARK); }

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "saw %d %d %d %d, spoiled %d\n", begun, ended, members, waits > 0, spoiled);
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {MARK}};
  printf("started: %u %s\n", version, runtime);
  return &tool;
}
