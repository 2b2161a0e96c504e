#include "core/system.h"
#include "nvtx.h"

/* Enough past MAX_NAME for a cut to be noticed. */
enum { TEXT_ROOM = MAX_NAME + 8 };

static void append_wide(struct builder *out, const uint32_t *wide) {
  const uint32_t replacement = 0xfffd;
  for (; wide && *wide && out->at < out->end; wide++) {
    uint32_t code = *wide > 0x10ffff || (*wide >= 0xd800 && *wide < 0xe000) ? replacement : *wide;
    size_t following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = following; i; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)((uint8_t[]){0, 0xc0, 0xe0, 0xf0}[following] | code);
    append_text(out, (struct text){bytes, following + 1});
  }
}

static struct text text_in_place(struct nvtx_message message) {
  if (message.type == MESSAGE_REGISTERED && message.pointer) return ((const struct nvtx_string *)message.pointer)->text;
  return text_of(message.type == MESSAGE_NARROW ? message.pointer : NULL);
}

static struct text compose(char buffer[TEXT_ROOM], const char *prefix, struct nvtx_message message) {
  struct builder out = builder_on(buffer, TEXT_ROOM);
  append(&out, prefix);
  if (message.type == MESSAGE_WIDE) append_wide(&out, message.pointer);
  else append_text(&out, text_in_place(message));
  return (struct text){buffer, out.at - buffer};
}

struct scratch {
  struct lasting lasting;
  bool in_use;
  char bytes[TEXT_ROOM];
};

struct text nvtx_text(struct thread *thread, struct nvtx_message message) {
  if (likely(message.type != MESSAGE_WIDE)) return text_in_place(message);
  struct scratch *scratch = lasting_record(lasting_hash('w', (uintptr_t)thread), sizeof *scratch);
  return scratch ? compose(scratch->bytes, "", message) : text_of(NULL);
}

static struct nvtx_string *remember_text(struct text text) {
  uint64_t hash = lasting_hash('s', text.size);
  for (size_t i = 0; i < text.size; i++) hash = hash_with(hash, (uint8_t)text.bytes[i]);
  struct nvtx_string *string = lasting_find(hash);
  if (string || !(string = lasting_allocate(sizeof *string + text.size + 1))) return string;
  char *bytes = (char *)(string + 1);
  struct builder copy = builder_on(bytes, text.size + 1);
  append_text(&copy, text);
  string->text = (struct text){bytes, text.size};
  string->track.name = bytes;
  return lasting_publish(&string->lasting, hash);
}

/* It may run in an untraced thread, so it borrows the process's buffer, or else a fresh one. */
struct nvtx_string *nvtx_register(const char *prefix, struct nvtx_message message) {
  static struct scratch shared;
  bool borrowed = !__atomic_exchange_n(&shared.in_use, true, __ATOMIC_ACQUIRE);
  char *buffer = borrowed ? shared.bytes : allocate_pages(TEXT_ROOM);
  if (!buffer) return NULL;
  struct nvtx_string *string = remember_text(compose(buffer, prefix, message));
  if (borrowed) __atomic_store_n(&shared.in_use, false, __ATOMIC_RELEASE);
  else KERNEL(munmap, buffer, TEXT_ROOM);
  return string;
}
