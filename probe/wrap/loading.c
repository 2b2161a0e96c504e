/* Learns of libraries as they are loaded, without wrapping dlopen, which would change whose RUNPATH applies.
 *
 * The start-up code of every library calls __gmon_start__, if anyone defines that. By then the loader has relocated
 * all that it is loading and has run none of their constructors, and in a dlopen it holds its lock. */
#include "binding.h"
#include "core/clock.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "core/settings.h"
#include "core/system.h"
#include "function.h"
#include "invocation.h"
#include "process/environment.h"
#include <linux/limits.h>
#include <sys/auxv.h>
#include <unistd.h>

#ifndef HOLDUP_STATIC

struct load {
  struct round round;
  struct thread *thread;
  uintptr_t caller;
  size_t count, index, caller_index;
  unsigned long long additions;
};

/* How many objects the loader had added at the last round. They go at the end of its list. */
static unsigned long long additions_seen;

static bool is_new(const struct load *load, size_t index) {
  return load->count - index <= load->additions - additions_seen;
}

static int survey(struct dl_phdr_info *info, size_t size, void *state) {
  (void)size;
  struct load *load = state;
  struct module module = loaded_module(info);
  load->additions = info->dlpi_adds;
  if (load->additions == additions_seen) return 1;
  if (module_readable_end(&module, load->caller)) load->caller_index = load->count;
  if (module_readable_end(&module, (uintptr_t)wrap_stubs)) load->round.probe = object_of(info);
  load->count++;
  return 0;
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
  struct load *load = state;
  if (!is_new(load, load->index++) || !*info->dlpi_name) return 0;
  struct object library = object_of(info);
  if (is_left_alone(&library) || !plan_next_rule(NULL, library.names)) return 0;
  size_t before = load->round.wrapped;
  wrap_definitions(&load->round, &library);
  announce(load->thread, library.path, load->round.wrapped - before);
  return 0;
}

static int visit_references(struct dl_phdr_info *info, size_t size, void *state) {
  (void)size;
  struct object object = object_of(info);
  if (!is_left_alone(&object)) wrap_references(state, &object);
  return 0;
}

static void wrap_new_libraries(struct thread *thread, uintptr_t caller) {
  static uint32_t rounds;
  struct load load = {.thread = thread, .caller = caller};
  /* An old library starts up without the loader's lock, while another thread may be halfway through a dlopen. */
  if (dl_iterate_phdr(survey, &load) || (rounds && !is_new(&load, load.caller_index))) return;
  load.round.number = ++rounds;
  dl_iterate_phdr(visit_definitions, &load);
  if (load.round.wrapped) dl_iterate_phdr(visit_references, &load.round);
  additions_seen = load.additions;
  if (load.round.trouble) emit_gave_up(&thread->definitions, ticks_now(), text_of(load.round.trouble));
}

static bool start_wrapping(void) {
  const char *settings = environment_value(environ, SETTINGS_VARIABLE);
  if (!settings || !(after_prefix(settings, "wrap=") || contains(settings, "\nwrap="))) return false;
  image_start();
  trampoline_start();
  return image_recording() && plan_read() && wrapped_start();
}

static void on_library_start(uintptr_t caller) {
  static bool started, wrapping;
  if (!started && environ) started = true, wrapping = start_wrapping();
  struct thread *thread = wrapping ? followed_thread() : NULL;
  if (!thread) return;
  THREAD_ENTER(thread);
  wrap_new_libraries(thread, caller);
  thread_leave(thread);
}

/* The loader gives the oldest version to a reference that names none, and dlsym does not. */
static void library_starts(void) { on_library_start((uintptr_t)SITE); }
EXPORT_VERSION(library_starts, __gmon_start__, "@GLIBC_2.2.5");

/* A program that is built with -pg has a __gmon_start__ of its own. */
__attribute__((constructor)) static void wrap_first_libraries(void) { on_library_start(0); }

#endif
