#include "eh_frame.h"

/* The only form of .eh_frame_hdr's table that linkers write: 32 bits, relative to the header. */
enum { TABLE_ENCODING = 0x3b };

static struct cursor cursor_at(const struct module *module, uintptr_t address) {
  return (struct cursor){address, module_readable_end(module, address), false};
}

static uintptr_t search_table(const struct module *module, uintptr_t pc) {
  const ElfW(Phdr) *segment = module_segment(module, PT_GNU_EH_FRAME);
  if (!segment) return 0;
  uintptr_t header = module->bias + segment->p_vaddr;
  struct cursor in = cursor_at(module, header);
  uint8_t version = read_fixed(&in, 1), frame_encoding = read_fixed(&in, 1), count_encoding = read_fixed(&in, 1);
  if (version != 1 || read_fixed(&in, 1) != TABLE_ENCODING) return 0;
  read_encoded(&in, frame_encoding);
  uint64_t low = 0, high = (uint32_t)read_encoded(&in, count_encoding);
  const struct { int32_t start, entry; } *table = (const void *)read_part(&in, high * sizeof *table).at;
  if (in.broken || (uintptr_t)table % sizeof(int32_t)) return 0;
  while (low < high) {
    uint64_t middle = (low + high) / 2;
    if (header + table[middle].start <= pc) low = middle + 1;
    else high = middle;
  }
  return low ? header + table[low - 1].entry : 0;
}

static struct cursor entry_at(const struct module *module, uintptr_t address) {
  struct cursor in = cursor_at(module, address);
  return read_part(&in, read_fixed(&in, 4));
}

/* Reads a CIE. Its augmentation says how its FDEs store addresses, and whether they have more data. */
static bool read_common(struct cursor in, struct frame_description *found, uint8_t *encoding, bool *augmented) {
  if (read_fixed(&in, 4) != 0) return false;
  uint8_t version = read_fixed(&in, 1);
  struct cursor letters = in;
  while (read_fixed(&in, 1)) continue;
  found->code_factor = read_unsigned(&in);
  found->data_factor = read_signed(&in);
  if ((version == 1 ? read_fixed(&in, 1) : read_unsigned(&in)) != DWARF_RETURN) return false;
  uint8_t letter = read_fixed(&letters, 1);
  *augmented = letter == 'z';
  if (letter && !*augmented) return false;
  struct cursor data = read_part(&in, *augmented ? read_unsigned(&in) : 0);
  while (letter && (letter = read_fixed(&letters, 1))) {
    if (letter == 'R') *encoding = read_fixed(&data, 1);
    else if (letter == 'P') read_encoded(&data, read_fixed(&data, 1));
    else if (letter == 'L') read_fixed(&data, 1);
    else if (letter == 'S') found->signal_frame = true;
  }
  found->common = in;
  return !in.broken && !data.broken;
}

bool eh_frame_find(const struct module *module, uintptr_t pc, struct frame_description *found) {
  struct cursor in = entry_at(module, search_table(module, pc));
  uintptr_t common = in.at;
  common -= read_fixed(&in, 4);
  uint8_t encoding = 0;
  bool augmented = false;
  found->signal_frame = false;
  if (in.broken || !read_common(entry_at(module, common), found, &encoding, &augmented)) return false;
  found->start = read_encoded(&in, encoding);
  uint64_t size = read_encoded(&in, encoding & ENCODING_FORM);
  if (augmented) read_part(&in, read_unsigned(&in));
  found->own = in;
  return !in.broken && pc - found->start < size;
}
