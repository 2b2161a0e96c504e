/* While MPI starts, the library asks Hydra's proxy for the name of the job's key-value store, such as
 * "kvsname=kvs_4242_0_1804289383_node1". It is the same on every host. The probe sends nothing: it passes the library's
 * calls of read through a function that looks at the replies. */
#include "hydra.h"

#ifdef HOLDUP_STATIC

void hydra_start_listening(void) {}
const char *hydra_stop_listening(void) { return ""; }

#else

#include "core/dynamic.h"
#include "core/loader.h"
#include "core/slot.h"
#include "core/text.h"
#include "library.h"

#define NAME_START "=kvs_"

static char job_name[128];
static ssize_t (*next_read)(int, void *, size_t);
static struct { uintptr_t *slot, before; } changed[2]; /* in the library, and in its libpmi */
static size_t changed_count;

/* The first version of the protocol ends a value with a space or a newline, and the second with a semicolon. */
static void find_job_name(const char *reply, size_t size) {
  for (size_t at = 0; at + sizeof NAME_START < size && !*job_name; at++) {
    if (!after_prefix(reply + at, NAME_START)) continue;
    size_t start = at + 1, end = start;
    while (end < size && reply[end] > ' ' && reply[end] != ';') end++;
    struct builder out = builder_on(job_name, sizeof job_name);
    append_text(&out, (struct text){reply + start, end - start});
  }
}

static ssize_t read_and_listen(int descriptor, void *buffer, size_t size) {
  ssize_t got = next_read(descriptor, buffer, size);
  if (got > 0 && !*job_name) find_job_name(buffer, got);
  return got;
}

void hydra_start_listening(void) {
  static struct group group;
  next_read = find_symbol(loaded_objects(), "read", NULL);
  group_find(&group, mpi.library);
  for (size_t i = 0; next_read && i < group.count && changed_count < COUNT(changed); i++) {
    const struct link_map *map = group.members[i];
    uintptr_t *slot = map == mpi.library || own_symbol(map, "PMI_Init") ? import_slot(map, "read") : NULL;
    if (!slot) continue;
    changed[changed_count].slot = slot;
    changed[changed_count++].before = *slot;
    slot_store(slot, (uintptr_t)read_and_listen);
  }
}

const char *hydra_stop_listening(void) {
  for (; changed_count; changed_count--) slot_store(changed[changed_count - 1].slot, changed[changed_count - 1].before);
  return job_name;
}

#endif
