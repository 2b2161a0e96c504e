/* Wraps the functions of libraries as they are loaded. */
#include "core/loading.h"
#include "binding.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/settings.h"
#include "core/system.h"
#include "function.h"
#include "invocation.h"
#include "process/environment.h"
#include <linux/limits.h>
#include <sys/auxv.h>
#include <unistd.h>

#ifndef HOLDUP_STATIC

struct visit {
  struct round round;
  struct thread *thread;
  size_t index, first_new;
};

/* Ends the walk at the probe. */
static int find_probe(struct dl_phdr_info *info, size_t size, void *probe) {
  (void)size;
  struct module module = loaded_module(info);
  if (!module_readable_end(&module, (uintptr_t)wrap_stubs)) return 0;
  *(struct object *)probe = object_of(info);
  return 1;
}

static bool is_left_alone(const struct object *object) {
  return !object->symbols || !object->strings || after_prefix(object->names.file, "libholdup") ||
         module_readable_end(&object->module, (uintptr_t)wrap_stubs) ||
         module_readable_end(&object->module, getauxval(AT_BASE)) ||
         module_readable_end(&object->module, getauxval(AT_SYSINFO_EHDR));
}

static void announce(struct thread *thread, const char *path, size_t functions) {
  static char whole[2 * PATH_MAX];
  long directory = *path == '/' ? 0 : KERNEL(getcwd, whole, PATH_MAX);
  if (failed(directory)) directory = 0;
  if (directory) whole[directory - 1] = '/';
  struct builder out = builder_on(whole + directory, PATH_MAX);
  append(&out, path);
  emit_wrapped(&thread->definitions, ticks_now(), text_of(whole), functions);
}

static int visit_definitions(struct dl_phdr_info *info, size_t size, void *state) {
  (void)size;
  struct visit *visit = state;
  if (visit->index++ < visit->first_new || !*info->dlpi_name) return 0;
  struct object library = object_of(info);
  if (is_left_alone(&library) || !plan_next_rule(NULL, library.names)) return 0;
  size_t before = visit->round.wrapped;
  wrap_definitions(&visit->round, &library);
  announce(visit->thread, library.path, visit->round.wrapped - before);
  return 0;
}

static int visit_references(struct dl_phdr_info *info, size_t size, void *state) {
  (void)size;
  struct object object = object_of(info);
  if (!is_left_alone(&object)) wrap_references(state, &object);
  return 0;
}

static void wrap_new_libraries(struct thread *thread, const struct load *load) {
  static uint32_t rounds;
  struct visit visit = {.round.number = ++rounds, .thread = thread, .first_new = load->first_index};
  dl_iterate_phdr(find_probe, &visit.round.probe);
  dl_iterate_phdr(visit_definitions, &visit);
  if (visit.round.wrapped) dl_iterate_phdr(visit_references, &visit.round);
  if (visit.round.trouble) emit_gave_up(&thread->definitions, ticks_now(), text_of(visit.round.trouble));
}

static bool start_wrapping(void) {
  const char *settings = environment_value(environ, SETTINGS_VARIABLE);
  if (!settings || !(after_prefix(settings, "wrap=") || contains(settings, "\nwrap="))) return false;
  image_start();
  trampoline_start();
  return image_recording() && plan_read() && wrapped_start();
}

static void wrap_loaded(const struct load *load) {
  static bool wrapping;
  if (load->at_start) wrapping = start_wrapping();
  struct thread *thread = wrapping ? followed_thread() : NULL;
  if (!thread) return;
  THREAD_ENTER(thread);
  wrap_new_libraries(thread, load);
  thread_leave(thread);
}
ON_LOAD(LOAD_DEFINITIONS, wrap_loaded);

#endif
