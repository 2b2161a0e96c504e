#include "environment.h"
#include "core/image.h"
#include "core/real.h"
#include "core/settings.h"
#include "core/system.h"
#include "foreign.h"
#include <linux/limits.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD="
#define TRACE "HOLDUP_TRACE="
#define ASAN "ASAN_OPTIONS="
#define ASAN_ALLOWS_PRELOAD "verify_asan_link_order=0" /* or gcc's ASan refuses to start */

enum { OWN_VARIABLES = 4 }; /* those three, and the settings */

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
  return preload && contains(preload, probe_path()) && environment_value(environment, TRACE) &&
         (!settings_entry() || environment_value(environment, SETTINGS_VARIABLE));
}

bool will_load_probe(const char *program, bool search) {
  if (!image.directory || image.filtered) return false;
  /* After a change of user or of root, the loader would complain that it cannot open the probe. */
  return !KERNEL(faccessat, AT_FDCWD, probe_path(), R_OK) && !is_foreign(program, search);
}

/* The libraries that features load after the probe, separated by colons. */
static const char *extra_preloads(void) { return setting("preload="); }

/* The variables that name the probe, for runtimes that load their tool by its path. Colons separate them. */
static const char *injections(void) { return setting("inject="); }

static size_t injection_count(void) {
  size_t count = !!injections();
  for (const char *at = injections(); at && *at; at++) count += *at == ':';
  return count;
}

static size_t pointers_size(char *const *environment) {
  return (count_of(environment) + OWN_VARIABLES + injection_count() + 1) * sizeof(char *);
}

size_t environment_room(char *const *environment) {
  return pointers_size(environment) + sizeof(PRELOAD ":: " TRACE " " ASAN ":" ASAN_ALLOWS_PRELOAD) +
         text_of(injections()).size + injection_count() * (sizeof "=" + text_of(probe_path()).size) +
         text_of(probe_path()).size + text_of(extra_preloads()).size + text_of(image.directory).size +
         text_of(environment_value(environment, PRELOAD)).size + text_of(environment_value(environment, ASAN)).size;
}

struct edit {
  char **variables;
  struct builder strings;
  bool changed;
};

/* The place of the variable that an entry NAME=... names, which is the list's end if there is none. */
static char **place_of(const struct edit *edit, const char *entry) {
  char **place = edit->variables;
  for (; *place; place++)
    for (size_t i = 0; entry[i] && entry[i] == (*place)[i]; i++)
      if (entry[i] == '=') return place;
  return place;
}

static void put(struct edit *edit, char **place, const char *entry) {
  if (!*place) place[1] = NULL;
  *place = (char *)entry;
  edit->changed = true;
}

static void put_if_missing(struct edit *edit, const char *entry) {
  char **place = place_of(edit, entry);
  if (!*place) put(edit, place, entry);
}

/* Starts a variable's new value, in the place of the old one. */
static void start_variable(struct edit *edit, const char *prefix) {
  put(edit, place_of(edit, prefix), ++edit->strings.at);
  append(&edit->strings, prefix);
}

static void append_item(struct edit *edit, struct text item) {
  if (item.size && edit->strings.at[-1] != '=') append(&edit->strings, ":");
  append_text(&edit->strings, item);
}

/* Takes the first item off a list. It is empty at the end. */
static struct text next_item(const char **list) {
  if (!*list) return text_of(NULL);
  while (**list == ':' || **list == ' ') ++*list;
  struct text item = {*list, 0};
  for (; **list && **list != ':' && **list != ' '; ++*list) item.size++;
  return item;
}

static bool lists(const char *list, struct text library) {
  for (struct text other; (other = next_item(&list)).size;) {
    size_t same = 0;
    while (same < smaller(other.size, library.size) && other.bytes[same] == library.bytes[same]) same++;
    if (same == larger(other.size, library.size)) return true;
  }
  return false;
}

static bool lists_all(const char *list, const char *wanted) {
  for (struct text library; (library = next_item(&wanted)).size;)
    if (!lists(list, library)) return false;
  return true;
}

static void set_preload(struct edit *edit, bool with_probe, const char *old) {
  start_variable(edit, PRELOAD);
  if (with_probe) append_item(edit, text_of(probe_path())), append_item(edit, text_of(extra_preloads()));
  for (struct text library; (library = next_item(&old)).size;)
    if (!lists(probe_path(), library) && !lists(extra_preloads(), library)) append_item(edit, library);
}

static void add_probe(struct edit *edit, const char *preload) {
  const char *asan = environment_value(edit->variables, ASAN);
  if (!lists_all(preload, probe_path()) || !lists_all(preload, extra_preloads())) set_preload(edit, true, preload);
  if (!environment_value(edit->variables, TRACE)) start_variable(edit, TRACE), append(&edit->strings, image.directory);
  if (!asan || !contains(asan, ASAN_ALLOWS_PRELOAD)) {
    start_variable(edit, ASAN);
    append(&edit->strings, ASAN_ALLOWS_PRELOAD);
    append_item(edit, text_of(asan));
  }
  if (settings_entry()) put_if_missing(edit, settings_entry());
  const char *names = injections();
  for (struct text name; (name = next_item(&names)).size;) {
    const char *entry = ++edit->strings.at;
    append_text(&edit->strings, name);
    append(&edit->strings, "=");
    append(&edit->strings, probe_path());
    put_if_missing(edit, entry);
  }
}

static void remove_probe(struct edit *edit, const char *preload) {
  const char *rest = preload;
  for (struct text library; (library = next_item(&rest)).size;)
    if (lists(probe_path(), library) || lists(extra_preloads(), library)) return set_preload(edit, false, preload);
}

char *const *environment_for(bool loads_probe, char *const *environment, void *room) {
  const char *trace = environment_value(environment, TRACE);
  bool another_recording = trace && image.directory && !same_string(trace, image.directory);
  if (!image.directory || another_recording) return environment;

  size_t count = count_of(environment), pointers = pointers_size(environment);
  struct edit edit = {room, builder_on((char *)room + pointers, environment_room(environment) - pointers), false};
  edit.strings.at--; /* Each variable starts by stepping over the end of the one before. */
  for (size_t i = 0; i < count; i++) edit.variables[i] = environment[i];
  edit.variables[count] = NULL;
  (loads_probe ? add_probe : remove_probe)(&edit, environment_value(environment, PRELOAD));
  return edit.changed ? edit.variables : environment;
}
