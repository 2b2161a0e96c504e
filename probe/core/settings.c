#include "settings.h"
#include "system.h"
#include "text.h"

static char *entry, *whole, *values, *end;

void settings_start(const char *lines) {
  size_t size = text_of(lines).size + 1;
  if (size == 1 || !(entry = allocate_pages(sizeof SETTINGS_VARIABLE + 2 * size))) return;
  struct builder name = builder_on(entry, sizeof SETTINGS_VARIABLE);
  append(&name, SETTINGS_VARIABLE);
  whole = name.at;
  values = whole + size;
  end = values + size;
  for (size_t i = 0; i < size; i++) {
    whole[i] = lines[i];
    if (lines[i] != '\n') values[i] = lines[i];
  }
}

const char *settings_text(void) { return whole; }
const char *settings_entry(void) { return entry; }

const char *setting(const char *key) {
  for (const char *line = values; line < end; line += text_of(line).size + 1) {
    const char *value = after_prefix(line, key);
    if (value) return value;
  }
  return NULL;
}

uint64_t setting_number(const char *key, uint64_t otherwise) {
  const char *digit = setting(key);
  uint64_t number = digit ? 0 : otherwise;
  for (; digit && *digit >= '0' && *digit <= '9'; digit++) number = number * 10 + (*digit - '0');
  return number;
}
