/* The SDK's ROCTx calls through dispatch tables, and offers them to tools by a call of librocprofiler-register. The
 * probe comes between the two libraries, and takes the tables after any real tool has.
 *
 * It does not register as a tool, by exporting rocprofiler_configure. The other runtimes of ROCm would hear of that,
 * and then leave out the older tools, such as roctracer and those in HSA_TOOLS_LIB. */
#include "core/dynamic.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/notice.h"
#include "core/slot.h"
#include "core/system.h"
#include "label.h"
#include "library.h"
#include "roctx.h"

#ifndef HOLDUP_STATIC

#define REGISTER "rocprofiler_register_library_api_table"
#define SECOND_COPY "calls through dlsym to a second copy of ROCTx cannot be seen; load only one"

struct dispatch_table {
  uint64_t size;
  void *slots[];
};

static void take_table(enum roctx_table which, struct dispatch_table *table) {
  static struct dispatch_table *taken[ROCTX_TABLES];
  if (!table || !marking_thread()) return;
  struct dispatch_table *earlier = taken[which];
  if (earlier && earlier != table && word_is_readable((uintptr_t)earlier) && earlier->size == table->size) {
    give_up(SECOND_COPY);
    return;
  }
  taken[which] = table;
  for (size_t slot = 0; slot < ROCTX_SLOTS && sizeof *table + (slot + 1) * sizeof(void *) <= table->size; slot++) {
    void *replacement = roctx_replacements[which][slot];
    if (!replacement || table->slots[slot] == replacement) continue;
    POKE(roctx_replaced[which][slot], table->slots[slot]);
    __atomic_store_n(&table->slots[slot], replacement, __ATOMIC_RELEASE);
  }
}

static int register_tables(const char *name, void *import, uint32_t version, void **tables, uint64_t count, void *id) {
  __typeof__(&register_tables) next = find_symbol(loaded_objects(), REGISTER, NULL);
  int status = next(name, import, version, tables, count, id);
  if (!name || !same_string(name, "roctx")) return status;
  for (enum roctx_table which = 0; which < ROCTX_TABLES && which < count; which++) take_table(which, tables[which]);
  return status;
}

/* Any object may have the SDK's ROCTx in it, from an archive. */
static void watch_registration(const struct load *load) {
  const void *registrar = find_symbol(loaded_objects(), REGISTER, NULL);
  for (const struct link_map *map = registrar ? load->first : NULL; map; map = map->l_next) {
    uintptr_t *slot = import_slot(map, REGISTER);
    if (!slot || own_symbol(map, REGISTER)) continue;
    const void *bound = unwrapped((void *)*slot);
    if (bound == registrar || object_at(bound) == map) slot_store(slot, (uintptr_t)register_tables);
    else if (own_symbol(map, "roctxMarkA") && !in_probe((uintptr_t)bound)) give_up(SECOND_COPY);
  }
}
ON_LOAD(LOAD_REFERENCES, watch_registration);

#endif
