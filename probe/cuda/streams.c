#include "streams.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "library.h"

#ifndef HOLDUP_STATIC

enum { SLOTS = 1 << 14, MOST_USED = SLOTS / 4 * 3, LONGEST_DEVICE_NAME = 256 };

/* Stands for the stream in a context's key, and for the context in a device's. */
#define NONE UINT32_MAX

static struct slot { uint32_t context, number, value; } slots[SLOTS];

/* Returns the value's place, which holds 0 if the key is new. A program that keeps making streams fills the table. It
 * is emptied then, and the few that are still in use are defined again. */
static uint32_t *value_of(uint32_t context, uint32_t number) {
  static size_t used;
  if (used == MOST_USED) {
    for (used = 0; used < SLOTS; used++) POKE(slots[used].value, 0);
    used = 0;
  }
  size_t at = hash_with(0, (uint64_t)context << 32 | number) % SLOTS;
  for (; slots[at].value; at = (at + 1) % SLOTS)
    if (slots[at].context == context && slots[at].number == number) return &slots[at].value;
  used++;
  slots[at] = (struct slot){context, number, 0};
  return &slots[at].value;
}

static bool is_new(uint32_t context, uint32_t number) {
  uint32_t *seen = value_of(context, number);
  return !*seen && (*seen = true);
}

uint32_t define_gpu_stream(struct thread *writer, uint32_t context, uint32_t stream) {
  static uint32_t last;
  uint32_t *id = value_of(context, stream);
  if (!*id) emit_gpu_stream(&writer->definitions, ticks_now(), *id = ++last, context, stream);
  return *id;
}

/* Spells it as nvidia-smi does. */
static void append_uuid(struct builder *out, const uint8_t uuid[UUID_SIZE]) {
  append(out, "GPU");
  for (int i = 0; i < UUID_SIZE; i++) {
    if (i % 2 == 0 && i != 2 && i <= 10) append(out, "-");
    append_number(out, uuid[i] >> 4, 16);
    append_number(out, uuid[i] & 15, 16);
  }
}

static void define_device(struct thread *writer, uint32_t ordinal) {
  char name[LONGEST_DEVICE_NAME + 1] = "", text[3 * UUID_SIZE];
  struct builder spelled = builder_on(text, sizeof text);
  uint8_t uuid[UUID_SIZE];
  int device, (*read_uuid)(uint8_t *, int) = driver.partition_uuid ?: driver.device_uuid;
  if (driver.device && !driver.device(&device, (int)ordinal)) {
    if (driver.device_name && driver.device_name(name, LONGEST_DEVICE_NAME, device)) *name = 0;
    if (read_uuid && !read_uuid(uuid, device)) append_uuid(&spelled, uuid);
  }
  emit_gpu_device(&writer->definitions, ticks_now(), ordinal, text_of(text), text_of(name));
}

void define_gpu_context(struct thread *writer, uint32_t context, uint32_t device) {
  if (!is_new(context, NONE)) return;
  if (is_new(NONE, device)) define_device(writer, device);
  emit_gpu_context(&writer->definitions, ticks_now(), context, device);
}

#endif
