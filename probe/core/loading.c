/* Learns of libraries as they are loaded, without wrapping dlopen, which would change whose RUNPATH applies.
 *
 * The start-up code of every library calls __gmon_start__, if anyone defines that. By then the loader has relocated
 * all that it is loading and has run none of their constructors, and in a dlopen it holds its lock. */
#include "loading.h"
#include "slot.h"
#include <unistd.h>

#ifndef HOLDUP_STATIC

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker names them
extern HIDDEN const struct load_listener __start_holdup_load_listeners[], __stop_holdup_load_listeners[];

/* How many objects the loader had added by the last load. They go at the end of its list. */
static unsigned long long additions_seen;

struct survey {
  uintptr_t caller;
  size_t count, caller_index;
  unsigned long long additions;
};

/* Ends the walk with 1 if nothing is new. */
static int count_object(struct dl_phdr_info *info, size_t size, void *state) {
  (void)size;
  struct survey *survey = state;
  survey->additions = info->dlpi_adds;
  if (survey->additions == additions_seen) return 1;
  struct module module = loaded_module(info);
  if (module_readable_end(&module, survey->caller)) survey->caller_index = survey->count;
  survey->count++;
  return 0;
}

static void announce_new_objects(uintptr_t caller) {
  struct survey survey = {.caller = caller};
  if (!environ || REAL(dl_iterate_phdr)(count_object, &survey)) return;
  struct load load = {.first = loaded_objects(), .at_start = !additions_seen};
  load.first_index = survey.count - smaller(survey.count, survey.additions - additions_seen);
  /* An old library starts up without the loader's lock, while another thread may be halfway through a dlopen. */
  if (survey.caller_index < load.first_index) return;
  additions_seen = survey.additions;
  for (size_t index = 0; index < load.first_index; index++) load.first = load.first->l_next;
  for (enum load_step step = LOAD_DEFINITIONS; step <= LOAD_REMAINDER; step++)
    for (const struct load_listener *at = __start_holdup_load_listeners; at < __stop_holdup_load_listeners; at++)
      if (at->step == step) at->function(&load);
}

/* The loader gives the oldest version to a reference that names none, and dlsym does not. */
static void library_starts(void) { announce_new_objects((uintptr_t)SITE); }
EXPORT_VERSION(library_starts, __gmon_start__, "@" OLDEST_VERSION);

/* A program that is built with -pg has a __gmon_start__ of its own, which it calls directly. Its entry in the loader's
 * table serves only libraries, so the probe takes that over. */
__attribute__((constructor)) static void announce_first_objects(void) {
  if (!probe_link_map()) return; /* A static program has opened the probe, for NVTX. */
  announce_new_objects(0);
  const struct link_map *program = loaded_objects();
  const ElfW(Sym) *own = exported_symbol(program, "__gmon_start__", NULL);
  if (own) slot_store((uintptr_t *)&own->st_value, (uintptr_t)library_starts - program->l_addr);
}

#endif
