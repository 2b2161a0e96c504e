/* A thread's outermost frame is Thread._bootstrap, whose `self` has the name in its attribute `_name`. Any other
 * thread may change that object meanwhile, so all its pages are checked anew, and a torn reading gives no name. */
#include "thread_name.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "objects.h"

enum { LOOK_EVERY_MICROS = 100000, MOST_ATTRIBUTES = 256, WORD = sizeof(void *) };

/* An object's attributes. `values` is 0 if each lies beside its key. */
struct attributes {
  uintptr_t keys, values;
};

/* From 3.13 on, an array of values starts with its size. */
static uintptr_t first_value(uintptr_t values) { return values && python.layout->minor >= 13 ? values + WORD : values; }

/* From 3.11 on, an object gets a dict only when one is asked for, and the pointer to it lies before the object. */
static struct attributes attributes_of(struct reader *reader, uintptr_t object) {
  const struct python_layout *layout = python.layout;
  uintptr_t type = type_of(reader, object), shared_keys = read_word(reader, type + layout->type.shared_keys);
  uintptr_t dict = read_word(reader, layout->minor <= 10 ? object + field_of(reader, type, TYPE_DICT_OFFSET)
                                                         : object - (size_t)(layout->free_threaded ? 1 : 3) * WORD);
  if (layout->minor == 11 && !dict)
    return (struct attributes){shared_keys, read_word(reader, object - (size_t)4 * WORD)};
  if (layout->minor == 12 && dict % 2) return (struct attributes){shared_keys, dict + 1};
  if (layout->minor >= 13 && !dict)
    return (struct attributes){shared_keys, first_value(object + field_of(reader, type, TYPE_SIZE))};
  return (struct attributes){field_of(reader, dict, DICT_KEYS), first_value(field_of(reader, dict, DICT_VALUES))};
}

/* The entries of a PyDictKeysObject, which follow its hash table. Each ends with a key and a value. */
struct entries {
  uintptr_t first;
  size_t count, size;
};

static struct entries entries_of(struct reader *reader, uintptr_t keys) {
  enum { WITH_HASH = 3 * WORD, WITHOUT_HASH = 2 * WORD };
  if (python.layout->minor >= 11) {
    enum { LOG_TABLE_SIZE = 9, KIND = 10, ENTRY_COUNT = 24, TABLE = 32 };
    return (struct entries){keys + TABLE + (1ULL << read_byte(reader, keys + LOG_TABLE_SIZE) % 32),
                            read_word(reader, keys + ENTRY_COUNT),
                            read_byte(reader, keys + KIND) ? WITHOUT_HASH : WITH_HASH};
  }
  enum { SLOT_COUNT = 8, ENTRY_COUNT = 32, TABLE = 40 };
  size_t slots = read_word(reader, keys + SLOT_COUNT);
  return (struct entries){keys + TABLE + slots * (slots <= UINT8_MAX ? 1 : 2), read_word(reader, keys + ENTRY_COUNT),
                          WITH_HASH};
}

static uintptr_t attribute(struct reader *reader, uintptr_t object, const char *name) {
  struct attributes attributes = attributes_of(reader, object);
  struct entries entries = entries_of(reader, attributes.keys);
  for (size_t i = 0; i < smaller(entries.count, MOST_ATTRIBUTES) && !reader->failed; i++) {
    uintptr_t value = entries.first + (i + 1) * entries.size - WORD, key = read_word(reader, value - WORD);
    if (key && string_is(reader, key, name))
      return read_word(reader, attributes.values ? attributes.values + i * WORD : value);
  }
  return 0;
}

static void append_name(struct builder *out, const struct thread *thread, struct python_thread *own) {
  const struct python_layout *layout = python.layout;
  struct reader *reader = &own->reader;
  const struct python_frame *outermost = &own->frames[own->count - 1];
  uintptr_t function = read_word(reader, outermost->code + layout->code.name);
  if (!string_is(reader, function, layout->minor >= 11 ? "Thread._bootstrap" : "_bootstrap")) {
    if (thread->tid == image.pid && python.is_program) append(out, "MainThread");
    return;
  }
  reader_forget(reader);
  uintptr_t name = attribute(reader, without_tag(read_word(reader, outermost->address + layout->frame.slots)), "_name");
  if (type_is(reader, name, "str") && !reader->failed) append_string(out, reader, name);
}

void record_python_thread_name(struct thread *thread, struct python_thread *own) {
  uint64_t now = ticks_now();
  if (!own->count || (own->name.thread == thread->id && now < own->name.next_look)) return;
  own->name.next_look = now + microseconds(LOOK_EVERY_MICROS);
  struct builder out = builder_on(own->function, sizeof own->function);
  append_name(&out, thread, own);
  struct text name = {own->function, out.at - own->function};
  uint64_t hash = hash_bytes(thread->id, name);
  if (name.size && hash != own->name.hash) emit_tid_label(&thread->definitions, now, thread->tid, name);
  own->name.thread = thread->id;
  own->name.hash = hash;
}
