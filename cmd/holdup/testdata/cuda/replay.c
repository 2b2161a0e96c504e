/* Only two things are changed in a record: the dead pointer to a kernel's name, and the times, which are all moved by
 * one offset. The offset grows whenever the program is so late that a kernel would start before its launch. */
#include "replay.h"
#include <string.h>

enum { MOST_RECORDS = 4096 };

static union record records[MOST_RECORDS], *call;
static size_t count;
static uint64_t offset, delay;

void cuReplay(const char *path) {
  FILE *file = fopen(path, "r");
  uint64_t length;
  REQUIRE(file && fread(&length, sizeof length, 1, file));
  for (union record *record = records; fread(record, sizeof record->kind, 1, file); record++, count++)
    REQUIRE(count < MOST_RECORDS - 1 &&
            fread(&record->kind + 1, size_of_record(record->kind) - sizeof record->kind, 1, file));
  fclose(file);
}

bool is_replaying(void) { return count; }
uint64_t cuReplayDelay(void) { return delay; }

static union record *call_after(union record *record) {
  for (record = record ? record + 1 : records; record->kind != RECORD_RUNTIME_CALL; record++) REQUIRE(record->kind);
  return record;
}

uint64_t cuReplayPause(void) { return call_after(call)->call.start - call->call.end; }

uint32_t replay_next(uint32_t function) {
  do call = call_after(call);
  while (call->call.function != function);
  return call->call.correlation;
}

static uint32_t correlation_of(const union record *record) {
  switch (record->kind) {
  case RECORD_KERNEL: return record->kernel.correlation;
  case RECORD_COPY: return record->copy.correlation;
  case RECORD_EVENT: return record->event.correlation;
  case RECORD_WAIT: return record->wait.correlation;
  default: return record->call.correlation;
  }
}

uint64_t replay_call(const char *kernel) {
  static bool has_worked;
  uint64_t entered = now();
  if (!has_worked) offset = entered - call->call.start;
  for (size_t i = 0; i < count; i++) {
    if (correlation_of(&records[i]) != call->call.correlation) continue;
    union record record = records[i];
    uint64_t *times = times_of(&record);
    if (times) {
      uint64_t late = times[0] + offset < entered ? entered - (times[0] + offset) : 0;
      offset += late, delay += late;
      times[0] += offset, times[1] += offset;
      has_worked = true;
    }
    if (record.kind == RECORD_KERNEL) record.kernel.name = kernel;
    if (cuTool.record) cuTool.record(&record);
  }
  return call->call.end + offset;
}
