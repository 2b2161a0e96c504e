#include "clock.h"
#include "emit_gen.h"
#include "file.h"
#include "image.h"
#include "pause.h"
#include "room.h"
#include "thread.h"
#include <signal.h>

enum { OPENING_SIZE = EVENT_FRAME + 4 * MAX_VARINT };

void stream_close(struct stream *stream) {
  if (stream->chunk) file_seal(stream->chunk);
  stream->chunk = NULL;
  stream->at = stream->end = NULL;
}

static bool renew(struct stream *stream, size_t size) {
  /* Chunks start small, since programs make thousands of short threads. Powers of two are easy to use again. */
  uint64_t needed = sizeof(struct chunk) + OPENING_SIZE + size;
  size = stream->chunk ? smaller(2 * (uint64_t)stream->chunk->size, PEEK(room->largest_chunk)) : 0;
  size = 1ULL << (64 - __builtin_clzll(larger(larger(size, needed), CHUNK_ALIGN) - 1));
  struct chunk *chunk = image_recording() && size <= MAX_CHUNK ? file_allocate(size) : NULL;
  if (!chunk) return false;
  /* A trace is cut where a chunk ends. Past the last pair, a time would shift with the next, and change sides. */
  if (stream->role == ROLE_EVENTS && size >= PEEK(room->largest_chunk))
    clock_calibrate(&((struct thread *)((char *)stream - offsetof(struct thread, events)))->definitions);
  stream_close(stream);
  file_publish(chunk, (struct chunk){0, size, stream->thread, stream->sequence++, stream->ticks, stream->role, 0});
  stream->chunk = chunk;
  stream->repeatable = 0;
  stream->at = (uint8_t *)(chunk + 1);
  stream->end = (uint8_t *)chunk + size;
  if (stream->within.kind)
    emit_within(stream, stream->ticks, stream->within.kind, stream->within.object, stream->within.stack,
                stream->within.name);
  if (stream->role == ROLE_DEFINITIONS && room_forgets(size)) emit_forget(stream, ticks_now());
  if (room_is_short()) pause_for_room();
  return true;
}

/* A handler that jumped out of it would leave the stream between two chunks. */
bool stream_renew(struct stream *stream, size_t size) {
  uint64_t all = UINT64_MAX, mask = 0;
  KERNEL(rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof all);
  bool renewed = renew(stream, size);
  KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof mask);
  return renewed;
}

static uint64_t zigzag_step(struct addresses addresses, size_t i) {
  uint64_t step = addresses.values[i] - (i ? addresses.values[i - 1] : 0);
  return step << 1 ^ (uint64_t)((int64_t)step >> 63);
}

uint8_t *put_addresses(uint8_t *at, struct addresses addresses) {
  size_t size = 0;
  for (size_t i = 0; i < addresses.count; i++) size += (70 - __builtin_clzll(zigzag_step(addresses, i) | 1)) / 7;
  at = put_number(at, size);
  for (size_t i = 0; i < addresses.count; i++) at = put_number(at, zigzag_step(addresses, i));
  return at;
}
