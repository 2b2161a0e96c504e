#include "emit_gen.h"
#include "file.h"
#include "image.h"

enum { WITHIN_SIZE = EVENT_FRAME + 4 * MAX_VARINT };

void stream_close(struct stream *stream) {
  if (stream->chunk) file_seal(stream->chunk);
  stream->chunk = NULL;
  stream->at = stream->end = NULL;
}

bool stream_renew(struct stream *stream, size_t size) {
  /* Chunks start small, since programs make thousands of short threads. */
  uint64_t grown = stream->chunk ? smaller(2 * (uint64_t)stream->chunk->size, MAX_CHUNK) : 0;
  size = larger(grown, round_up(sizeof(struct chunk) + WITHIN_SIZE + size, CHUNK_ALIGN));
  struct chunk *chunk = image_recording() && size <= MAX_CHUNK ? file_allocate(size) : NULL;
  if (!chunk) return false;
  stream_close(stream);
  *chunk = (struct chunk){0, size, stream->thread, stream->sequence++, stream->ticks, stream->role, 0};
  __atomic_store_n(&chunk->magic, CHUNK_MAGIC, __ATOMIC_RELEASE);
  stream->chunk = chunk;
  stream->repeatable = 0;
  stream->at = (uint8_t *)(chunk + 1);
  stream->end = (uint8_t *)chunk + size;
  if (stream->within.kind)
    emit_within(stream, stream->ticks, stream->within.kind, stream->within.object, stream->within.stack,
                stream->within.name);
  return true;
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
