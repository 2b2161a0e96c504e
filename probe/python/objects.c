#include "objects.h"

enum { COMPACT = 1 << 3, ASCII = 1 << 4 };

static struct text checked(struct reader *reader, uintptr_t address, size_t size) {
  return reader_check_range(reader, address, size) ? (struct text){(const char *)address, size} : (struct text){0};
}

/* Only instances of subclasses are not compact, and they read as empty. */
struct characters characters_of(struct reader *reader, uintptr_t string, size_t most) {
  const struct python_layout *layout = python.layout;
  uint32_t state = (uint32_t)read_int(reader, string + layout->string.state) >> layout->string.kind_shift;
  unsigned width = state & 7;
  if (!(state & COMPACT) || (width != 1 && width != 2 && width != 4)) return (struct characters){.width = 1};
  uintptr_t data = string + (state & ASCII ? layout->string.ascii : layout->string.wide);
  return (struct characters){checked(reader, data, smaller(field_of(reader, string, 0), most) * width), width};
}

static void append_character(struct builder *out, uint32_t character) {
  char bytes[4] = {(char)character};
  size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  /* Python keeps each byte of a file's name that is not UTF-8 as such a surrogate. */
  if (character >= 0xdc80 && character <= 0xdcff) size = 1;
  if (size > 1) {
    for (size_t i = size - 1; i > 0; i--, character >>= 6) bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(0xff00 >> size | character);
  }
  if ((size_t)(out->end - out->at) >= size) append_text(out, (struct text){bytes, size});
}

void append_string(struct builder *out, struct reader *reader, uintptr_t string) {
  struct characters text = characters_of(reader, string, out->end - out->at);
  for (size_t offset = 0; offset < text.data.size; offset += text.width) {
    const void *at = text.data.bytes + offset;
    if (text.width == 1) append_character(out, *(const uint8_t *)at);
    else append_character(out, text.width == 2 ? *(const uint16_t *)at : *(const uint32_t *)at);
  }
}

bool string_is(struct reader *reader, uintptr_t string, const char *text) {
  size_t size = text_of(text).size;
  if (field_of(reader, string, 0) != size) return false;
  struct characters own = characters_of(reader, string, size);
  return own.data.bytes && own.data.size == size && after_prefix(own.data.bytes, text);
}

struct text bytes_of(struct reader *reader, uintptr_t bytes, size_t most) {
  size_t size = smaller(field_of(reader, bytes, 0), most);
  return checked(reader, bytes + python.layout->object.header + BYTES_DATA, size);
}

bool type_is(struct reader *reader, uintptr_t object, const char *name) {
  uintptr_t own = field_of(reader, type_of(reader, object), TYPE_NAME);
  for (size_t i = 0; read_byte(reader, own + i) == (uint8_t)name[i]; i++)
    if (!name[i]) return true;
  return false;
}
