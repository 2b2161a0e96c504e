#include "records.h"
#include "buffers.h"
#include "calls.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/thread.h"
#include "library.h"
#include "names.h"
#include "session.h"
#include "streams.h"
#include <linux/limits.h>

#ifndef HOLDUP_STATIC

enum {
  CLOCK_READINGS = 4,
  CLOCK_NOISE_NANOS = 2000,
  CLOCK_STEP_NANOS = 1000000, /* more than drift can add in a turn, and than CUPTI's times are off by */
};

/* No thread of the program: only its two streams are used. */
static struct thread writer;
static struct running running;

static uint64_t started_at;
static uint64_t clock_offset; /* from CUPTI's time to the trace's, modulo 2^64 */
static uint64_t whole_until;  /* the end of the last operation before the first loss of this collection */
static uint64_t lost;
static uint64_t unfinished; /* at the exit, operations without times. They were lost if a later one has its own. */

/* One buffer's worth of work. */
struct batch {
  uint64_t ticks, now;
  uint64_t first_start, last_end;
  bool exiting;
};

void records_start(void) {
  writer.definitions.role = ROLE_DEFINITIONS;
  writer.events = (struct stream){.role = ROLE_EVENTS, .thread = DEVICE_THREAD};
  whole_until = started_at = monotonic_nanos();
}

void records_set_state(uint32_t state) {
  static uint64_t launches_before;
  uint64_t launches = PEEK(session.launches), counted = session.state == GPU_COUNTED ? launches - launches_before : 0;
  launches_before = launches;
  emit_gpu_state(&writer.definitions, ticks_now(), monotonic_nanos(), state, counted);
  POKE(session.state, state);
}

void records_give_up(const char *reason) {
  static char text[PATH_MAX];
  struct builder out = builder_on(text, sizeof text);
  append(&out,
         session.state ? "the rest of its work on the GPU is not recorded: " : "its work on the GPU is not recorded: ");
  append(&out, reason);
  emit_gave_up(&writer.definitions, ticks_now(), text_of(text));
  records_set_state(GPU_UNRECORDED);
}

static uint64_t distance(uint64_t a, uint64_t b) { return smaller(a - b, b - a); }

/* CUPTI's clock is mostly CLOCK_REALTIME, which keeps its distance from the trace's until someone sets it. */
int records_set_clock(void) {
  uint64_t offset = 0, error = UINT64_MAX;
  for (int reading = 0; reading < CLOCK_READINGS; reading++) {
    uint64_t before = monotonic_nanos(), theirs = 0;
    int failure = cupti.time(&theirs);
    if (failure) return failure;
    uint64_t half = (monotonic_nanos() - before) / 2;
    if (half < error) error = half, offset = before + half - theirs;
  }
  if (session.state && distance(offset, clock_offset) > error + CLOCK_STEP_NANOS) lost++;
  if (distance(offset, clock_offset) > error + CLOCK_NOISE_NANOS) clock_offset = offset;
  return 0;
}

/* Puts an operation's start on the trace's clock. Returns false if the operation is to be left out. */
static bool place_in_time(struct batch *batch, uint64_t *start, uint64_t end) {
  if (!*start || !end) return (batch->exiting ? unfinished++ : lost++), false;
  lost += unfinished, unfinished = 0;
  *start += clock_offset, end += clock_offset;
  if (*start > end || *start + CLOCK_STEP_NANOS < started_at || end > batch->now + CLOCK_STEP_NANOS)
    return lost++, false;
  batch->first_start = smaller(batch->first_start, *start);
  batch->last_end = larger(batch->last_end, end);
  if (!lost) whole_until = larger(whole_until, end);
  uint64_t control = PEEK(*pause_word);
  return !word_is_paused(control) || *start < control >> REASON_BITS;
}

static void write_kernel(struct batch *batch, const struct kernel_record *kernel) {
  uint64_t start = kernel->start;
  if (!place_in_time(batch, &start, kernel->end)) return;
  define_gpu_context(&writer, kernel->context, kernel->device);
  emit_gpu_kernel(&writer.events, &running, batch->ticks, start, kernel->end - kernel->start,
                  call_number(kernel->correlation), define_gpu_stream(&writer, kernel->context, kernel->stream),
                  define_kernel_name(&writer, kernel->name));
}

static uint32_t memory_of(uint8_t place) {
  switch (place) {
  case PLACE_PAGEABLE: return PAGEABLE_MEMORY;
  case PLACE_PINNED: return PINNED_MEMORY;
  case PLACE_DEVICE:
  case PLACE_ARRAY:
  case PLACE_DEVICE_STATIC: return DEVICE_MEMORY;
  case PLACE_MANAGED:
  case PLACE_MANAGED_STATIC: return MANAGED_MEMORY;
  default: return UNKNOWN_MEMORY;
  }
}

static void write_transfer(struct batch *batch, const struct copy_record *copy) {
  uint64_t start = copy->start, length = copy->end - copy->start;
  if (!place_in_time(batch, &start, copy->end)) return;
  define_gpu_context(&writer, copy->context, copy->device);
  uint64_t call = call_number(copy->kind == RECORD_PEER_COPY ? copy->peer_correlation : copy->correlation);
  uint32_t stream = define_gpu_stream(&writer, copy->context, copy->stream);
  if (copy->kind == RECORD_SET)
    emit_gpu_set(&writer.events, &running, batch->ticks, start, length, call, stream, copy->bytes);
  else
    emit_gpu_copy(&writer.events, &running, batch->ticks, start, length, call, stream, copy->bytes,
                  memory_of(copy->from), memory_of(copy->to));
}

/* CUPTI's number for no event is the largest, which thus becomes 0. */
static uint32_t event_number(uint32_t event) { return event + 1; }

static void write_event(const struct batch *batch, const struct event_record *event) {
  if (!calls_take_expected(event->correlation)) return;
  emit_gpu_event(&writer.events, &running, batch->ticks, call_number(event->correlation),
                 define_gpu_stream(&writer, event->context, event->stream), event_number(event->event));
}

static void write_wait(const struct batch *batch, const struct wait_record *wait) {
  bool has_stream = wait->target == WAIT_IN_STREAM || wait->target == WAIT_FOR_STREAM;
  bool has_event = wait->target == WAIT_IN_STREAM || wait->target == WAIT_FOR_EVENT;
  bool is_known = has_event ? event_number(wait->event) : has_stream || wait->target == WAIT_FOR_CONTEXT;
  if (!calls_take_expected(wait->correlation) || !is_known) return;
  emit_gpu_await(&writer.events, &running, batch->ticks, call_number(wait->correlation), wait->context,
                 has_stream ? define_gpu_stream(&writer, wait->context, wait->stream) : 0,
                 has_event ? event_number(wait->event) : 0);
}

static void write_record(struct batch *batch, const void *record) {
  switch (*(const uint32_t *)record) {
  case RECORD_KERNEL: write_kernel(batch, record); break;
  case RECORD_COPY:
  case RECORD_PEER_COPY:
  case RECORD_SET: write_transfer(batch, record); break;
  case RECORD_EVENT: write_event(batch, record); break;
  case RECORD_WAIT: write_wait(batch, record); break;
  default: break;
  }
}

static void write_buffer(struct buffer *buffer, bool exiting) {
  struct batch batch = {ticks_now(), monotonic_nanos(), UINT64_MAX, 0, exiting};
  size_t count = 0;
  int result = RESULT_NO_MORE_RECORDS;
  /* A record has no length, so only CUPTI can find the next. */
  for (void *record = NULL; buffer->used && !(result = cupti.next_record(buffer->records, buffer->used, &record));
       count++)
    write_record(&batch, record);
  if (result != RESULT_NO_MORE_RECORDS) lost++;
  buffer_release(buffer, count, batch.last_end - smaller(batch.first_start, batch.last_end));
}

void records_collect(bool exiting) {
  struct buffer *buffer = buffers_returned();
  size_t dropped = 0;
  if (buffer) records_set_clock();
  if (!cupti.count_dropped(NULL, 0, &dropped)) lost += dropped;
  for (struct buffer *next; buffer; buffer = next) {
    next = buffer->next;
    write_buffer(buffer, exiting);
  }
  if (lost) emit_gpu_lost(&writer.definitions, ticks_now(), whole_until, monotonic_nanos(), lost);
  lost = 0;
}

#endif
