/* CUPTI keeps a buffer until the device has finished all that is in it, and a kill loses what CUPTI keeps. So a buffer
 * takes only as many records as the device gets through in a tenth of a second. */
#include "buffers.h"
#include "core/system.h"

#ifndef HOLDUP_STATIC

enum {
  AIM_NANOS = 100000000,
  FEWEST_RECORDS = 16,
  MOST_RECORDS = 2048,
  LEAST_ROOM = 32 << 10,  /* as in NVIDIA's samples */
  BUFFERS_A_DOUBLING = 8, /* the more are out, the larger they get, so that a sudden burst needs few */
  MOST_BUFFERS = 512,     /* past that, CUPTI drops records and counts them */
};

static struct buffer *buffers[MOST_BUFFERS];
static uint32_t made, taken, lent;
static size_t paced_records = FEWEST_RECORDS;
static struct buffer *returned;

/* The oldest comes first, so that few are ever touched. */
static struct buffer *take(void) {
  for (uint32_t i = 0, count = smaller(PEEK(made), MOST_BUFFERS); i < count; i++) {
    struct buffer *buffer = __atomic_load_n(&buffers[i], __ATOMIC_ACQUIRE);
    if (buffer && !PEEK(buffer->is_taken) && __sync_bool_compare_and_swap(&buffer->is_taken, false, true))
      return buffer;
  }
  uint32_t slot = PEEK(made) < MOST_BUFFERS ? __atomic_fetch_add(&made, 1, __ATOMIC_RELAXED) : MOST_BUFFERS;
  struct buffer *buffer =
      slot < MOST_BUFFERS ? allocate_pages(sizeof *buffer + (size_t)MOST_RECORDS * RECORD_ROOM) : NULL;
  if (!buffer) return NULL;
  buffer->is_taken = true;
  __atomic_store_n(&buffers[slot], buffer, __ATOMIC_RELEASE);
  return buffer;
}

void buffer_lend(uint8_t **records, size_t *size, size_t *most_records) {
  struct buffer *buffer = take();
  *records = NULL;
  *size = *most_records = 0;
  if (!buffer) return;
  __atomic_add_fetch(&lent, 1, __ATOMIC_RELAXED);
  uint32_t doublings = smaller(__atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED) / BUFFERS_A_DOUBLING, 16);
  *records = buffer->records;
  *most_records = smaller(larger(PEEK(paced_records), (size_t)FEWEST_RECORDS << doublings), MOST_RECORDS);
  *size = larger(*most_records * RECORD_ROOM, LEAST_ROOM); /* CUPTI clears all of it, on the program's thread. */
}

static struct buffer *buffer_with(const uint8_t *records) {
  for (uint32_t i = 0, count = smaller(PEEK(made), MOST_BUFFERS); i < count; i++) {
    struct buffer *buffer = PEEK(buffers[i]);
    if (buffer && buffer->records == records) return buffer;
  }
  return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is CUPTI's type
void buffer_take_back(void *context, uint32_t stream, uint8_t *records, size_t size, size_t used) {
  (void)context, (void)stream;
  struct buffer *buffer = buffer_with(records);
  if (!buffer) return;
  buffer->used = smaller(used, size);
  do buffer->next = PEEK(returned);
  while (!__sync_bool_compare_and_swap(&returned, buffer->next, buffer));
  __atomic_sub_fetch(&lent, 1, __ATOMIC_RELAXED);
}

bool buffers_are_lent(void) { return PEEK(lent); }

struct buffer *buffers_returned(void) {
  struct buffer *oldest = NULL;
  for (struct buffer *buffer = __atomic_exchange_n(&returned, NULL, __ATOMIC_ACQUIRE), *older; buffer; buffer = older) {
    older = buffer->next;
    buffer->next = oldest;
    oldest = buffer;
  }
  return oldest;
}

void buffer_release(struct buffer *buffer, size_t records, uint64_t nanos) {
  /* A few quick records say little about the next thousand, so the pace rises by steps. */
  if (nanos) POKE(paced_records, smaller(records * AIM_NANOS / nanos, 4 * records));
  __atomic_sub_fetch(&taken, 1, __ATOMIC_RELAXED);
  __atomic_store_n(&buffer->is_taken, false, __ATOMIC_RELEASE);
}

#endif
