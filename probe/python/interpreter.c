/* Finds CPython by what it exports, which works for a stripped one too, in the executable or in a libpython. */
#include "interpreter.h"
#include "core/define.h"
#include "core/loader.h"
#include "core/loading.h"
#include "core/module.h"

struct interpreter python;

/* From 3.13 on, _PyRuntime starts with a cookie, the version and this flag. */
enum { DEBUG_OFFSETS_FREE_THREADED = 16 };

/* An executable that is not position-independent has its own copy of each variable that it uses. */
static uintptr_t variable(const struct link_map *map, const char *name) {
  const void *copy = own_symbol(loaded_objects(), name);
  return (uintptr_t)(copy ? copy : own_symbol(map, name));
}

static unsigned parse_number(const char **text) {
  unsigned number = 0;
  for (; **text >= '0' && **text <= '9'; ++*text) number = number * 10 + (**text - '0');
  return number;
}

/* Returns the minor version of a released Python 3, or 0. Alphas and betas have layouts of their own. */
static unsigned read_version(const struct link_map *map) {
  const char *(*get_version)(void) = own_symbol(map, "Py_GetVersion");
  const char *text = get_version ? get_version() : "", *end = text;
  while (*end > ' ') end++;
  struct builder copy = builder_on(python.version, sizeof python.version);
  append_text(&copy, (struct text){text, end - text});
  if (!(text = after_prefix(text, "3."))) return 0;
  unsigned minor = parse_number(&text);
  if (*text == '.') text++;
  parse_number(&text);
  return *text == 'a' || *text == 'b' ? 0 : minor;
}

static const struct python_layout *find_layout(const struct link_map *map) {
  unsigned minor = read_version(map);
  if (!python.runtime.start || !python.code_type || !python.is_finalizing) return NULL;
  bool free_threaded = minor >= 13 && *(const uint64_t *)(python.runtime.start + DEBUG_OFFSETS_FREE_THREADED);
  const struct python_layout *layout = python_layout_of(minor, free_threaded);
  if (!layout) return NULL;
  /* A build with Py_TRACE_REFS, or a patched one, has other objects under the same version. */
  const uintptr_t *fields = (const void *)(python.code_type + layout->object.header);
  bool same_header = *(const uintptr_t *)(python.code_type + layout->object.type) == variable(map, "PyType_Type");
  bool same_code = !layout->code.bytecode || fields[TYPE_SIZE / sizeof *fields] == layout->code.bytecode;
  return same_header && same_code ? layout : NULL;
}

static bool is_named_python(const char *path) {
  const char *file = path;
  for (; *path; path++)
    if (*path == '/') file = path + 1;
  return after_prefix(file, "python") || after_prefix(file, "libpython");
}

static void describe(const struct link_map *map, bool at_start) {
  const void *entry = own_symbol(map, "PyGILState_GetThisThreadState");
  struct module module;
  if (at_start) modules_start(); /* The probe's own constructor may not have run yet. */
  if (module_find(NULL, (uintptr_t)entry, &module) != MODULE_FOUND) return;
  uintptr_t start = module.bias + module_segment(&module, PT_LOAD)->p_vaddr;
  python.module = (struct address_range){start, module_readable_end(&module, (uintptr_t)entry) - start};
  python.permanent = at_start;
  python.alone = is_named_python(module.name);
  python.is_program = is_named_python(executable_path());
  python.this_thread_state = entry;
  python.is_finalizing = own_symbol(map, "Py_IsFinalizing") ?: own_symbol(map, "_Py_IsFinalizing");
  python.code_type = variable(map, "PyCode_Type");
  python.method_type = variable(map, "PyCFunction_Type");
  python.runtime = (struct address_range){variable(map, "_PyRuntime"), own_symbol_size(map, "_PyRuntime")};
  python.evaluation_loop = (struct address_range){(uintptr_t)own_symbol(map, "_PyEval_EvalFrameDefault"),
                                                  own_symbol_size(map, "_PyEval_EvalFrameDefault")};
  python.layout = find_layout(map);
  python.seen_in = PEEK(image.generation);
  __atomic_store_n(&python.loaded, true, __ATOMIC_RELEASE);
}

/* Whether the interpreter's addresses still belong to some library. */
static bool is_still_mapped(void) {
  struct module module;
  return python.permanent || module_find(NULL, (uintptr_t)python.this_thread_state, &module) == MODULE_FOUND;
}

/* The first interpreter is followed, until it is unloaded. */
static void look_for_interpreter(const struct load *load) {
  if (python.permanent) return;
  const struct link_map *holder = python.loaded ? object_at(python.this_thread_state) : NULL;
  bool gone = holder && own_symbol(holder, "PyGILState_GetThisThreadState") != python.this_thread_state;
  if (gone) POKE(python.loaded, false), python.runtime.size = 0;
  for (const struct link_map *map = load->first; map && !python.loaded; map = map->l_next)
    if (unlikely(own_symbol(map, "PyGILState_GetThisThreadState"))) describe(map, load->at_start);
}
ON_LOAD(LOAD_REMAINDER, look_for_interpreter);

static NOINLINE void warn_of_version(struct thread *thread) {
  char reason[160];
  struct builder text = builder_on(reason, sizeof reason);
  append(&text, "holdup cannot read the frames of this build of Python ");
  append(&text, python.version);
  append(&text, ", so it shows native ones; use a release of CPython 3.9 to 3.14");
  WARN_ONCE(thread, reason);
}

uintptr_t python_thread_state(struct thread *thread, bool in_interpreter) {
  if (!python.permanent) {
    uint64_t generation = PEEK(image.generation);
    if (!in_interpreter || (PEEK(python.seen_in) != generation && !is_still_mapped())) return 0;
    POKE(python.seen_in, generation);
  }
  if (unlikely(!python.layout)) {
    if (in_interpreter) warn_of_version(thread);
    return 0;
  }
  /* Finalization frees the states of threads that are still running. */
  return python.is_finalizing() ? 0 : (uintptr_t)python.this_thread_state();
}
