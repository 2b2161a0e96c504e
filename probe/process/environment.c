#include "environment.h"
#include "core/image.h"
#include "core/real.h"
#include "core/system.h"
#include "foreign.h"
#include <linux/limits.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD="
#define TRACE "HOLDUP_TRACE="
#define ASAN "ASAN_OPTIONS="
#define ASAN_ALLOWS_PRELOAD "verify_asan_link_order=0" /* or gcc's ASan refuses to start */

const char *environment_value(char *const *environment, const char *prefix) {
  const char *value = NULL;
  for (; environment && *environment && !value; environment++) value = after_prefix(*environment, prefix);
  return value;
}

static size_t count_of(char *const *environment) {
  size_t count = 0;
  while (environment && environment[count]) count++;
  return count;
}

#ifdef HOLDUP_STATIC
#define LIBRARY "/libholdup.so"

/* For dynamic children, it is the library that this program was given. By default it is a file that is not there. */
static char library[PATH_MAX] = "/dev/null" LIBRARY;

__attribute__((constructor(101))) static void remember_library(void) {
  const char *entry = environment_value(environ, PRELOAD);
  for (const char *at = entry; at && *at; at++) {
    if (*at == ':' || *at == ' ') entry = at + 1;
    const char *end = after_prefix(at, LIBRARY);
    if (!end) continue;
    struct builder copy = builder_on(library, sizeof library);
    append_text(&copy, (struct text){entry, end - entry});
    return;
  }
}

static const char *probe_path(void) { return library; }
#else
static const char *probe_path(void) { return probe_link_map()->l_name; }
#endif

bool environment_has_probe(char *const *environment) {
  const char *preload = environment_value(environment, PRELOAD);
  return preload && contains(preload, probe_path()) && environment_value(environment, TRACE);
}

bool will_load_probe(const char *program, bool search) {
  if (!image.directory || image.filtered) return false;
  /* After a change of user or of root, the loader would complain that it cannot open the probe. */
  return !KERNEL(faccessat, AT_FDCWD, probe_path(), R_OK) && !is_foreign(program, search);
}

static size_t pointers_size(char *const *environment) { return (count_of(environment) + 4) * sizeof(char *); }

size_t environment_room(char *const *environment) {
  return pointers_size(environment) + sizeof(PRELOAD ": " TRACE " " ASAN ":" ASAN_ALLOWS_PRELOAD) +
         text_of(probe_path()).size + text_of(image.directory).size +
         text_of(environment_value(environment, PRELOAD)).size + text_of(environment_value(environment, ASAN)).size;
}

struct edit {
  char **variables;
  struct builder strings;
};

/* Starts a variable's new value, in the place of the old one. */
static void start_variable(struct edit *edit, const char *prefix) {
  char **place = edit->variables;
  while (*place && !after_prefix(*place, prefix)) place++;
  if (!*place) place[1] = NULL;
  *place = ++edit->strings.at;
  append(&edit->strings, prefix);
}

static void set_list(struct edit *edit, const char *prefix, const char *first, const char *rest) {
  start_variable(edit, prefix);
  append(&edit->strings, first);
  if (rest && *rest) append(&edit->strings, ":"), append(&edit->strings, rest);
}

static void remove_probe(struct edit *edit, const char *preload) {
  start_variable(edit, PRELOAD);
  while (*preload) {
    const char *rest = after_prefix(preload, probe_path());
    if (!rest) append_text(&edit->strings, (struct text){preload, 1});
    preload = rest ? rest : preload + 1;
  }
}

char *const *environment_for(bool loads_probe, char *const *environment, void *room) {
  const char *preload = environment_value(environment, PRELOAD), *trace = environment_value(environment, TRACE),
             *asan = environment_value(environment, ASAN);
  bool preloaded = preload && contains(preload, probe_path()),
       asan_allows = asan && contains(asan, ASAN_ALLOWS_PRELOAD);
  bool another_recording = trace && image.directory && !same_string(trace, image.directory);
  if (!image.directory || another_recording || (loads_probe ? preloaded && trace && asan_allows : !preloaded))
    return environment;

  size_t count = count_of(environment), pointers = pointers_size(environment);
  struct edit edit = {room, builder_on((char *)room + pointers, environment_room(environment) - pointers)};
  edit.strings.at--; /* Each variable starts by stepping over the end of the one before. */
  for (size_t i = 0; i < count; i++) edit.variables[i] = environment[i];
  edit.variables[count] = NULL;
  if (!loads_probe) return remove_probe(&edit, preload), edit.variables;
  if (!preloaded) set_list(&edit, PRELOAD, probe_path(), preload);
  if (!trace) set_list(&edit, TRACE, image.directory, NULL);
  if (!asan_allows) set_list(&edit, ASAN, ASAN_ALLOWS_PRELOAD, asan);
  return edit.variables;
}
