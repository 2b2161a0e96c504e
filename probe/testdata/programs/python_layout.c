/* Prints each entry of the probe's table that differs from the headers which this is compiled with. */
#define Py_BUILD_CORE
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#define MINOR PY_MINOR_VERSION
#if MINOR >= 11
#include <internal/pycore_frame.h>
#endif
#if MINOR >= 14
#include <internal/pycore_interpframe_structs.h>
#endif
#ifdef Py_GIL_DISABLED
#define HAS_NO_GIL 1
#else
#define HAS_NO_GIL 0
#endif

#include "../../python/layout.c"

#if MINOR >= 11
typedef _PyInterpreterFrame Frame;
#else
typedef PyFrameObject Frame;
#endif

static void compare(const char *what, size_t probe, size_t headers) {
  if (probe != headers) printf("%s is %zu, not %zu\n", what, headers, probe);
}
#define SAME(probe, headers) compare(#probe, probe, headers)
#define FIELD(entry, type, field) compare(#entry, layout->entry, offsetof(type, field))
#define AFTER_HEADER(entry, type, field) compare(#entry, entry, offsetof(type, field) - sizeof(PyObject))

static void compare_frames(const struct python_layout *layout) {
#if MINOR <= 10
  FIELD(state.frame, PyThreadState, frame);
  FIELD(frame.caller, Frame, f_back);
  FIELD(frame.position, Frame, f_lasti);
  FIELD(frame.slots, Frame, f_localsplus);
#else
  FIELD(state.stack_top, PyThreadState, datastack_top);
  FIELD(state.stack_limit, PyThreadState, datastack_limit);
  FIELD(frame.caller, Frame, previous);
  FIELD(frame.owner, Frame, owner);
  FIELD(frame.slots, Frame, localsplus);
  SAME(OWNED_BY_THREAD, FRAME_OWNED_BY_THREAD);
  SAME(OWNED_BY_GENERATOR, FRAME_OWNED_BY_GENERATOR);
#endif
#if MINOR == 11 || MINOR == 12
  FIELD(state.frame, PyThreadState, cframe);
  FIELD(cframe.frame, _PyCFrame, current_frame);
  FIELD(cframe.outer, _PyCFrame, previous);
  FIELD(frame.position, Frame, prev_instr);
#endif
#if MINOR <= 12
  FIELD(frame.code, Frame, f_code);
#else
  FIELD(state.frame, PyThreadState, current_frame);
  FIELD(frame.code, Frame, f_executable);
  FIELD(frame.position, Frame, instr_ptr);
#endif
#if MINOR == 12 || MINOR == 13
  SAME(OWNED_BY_INTERPRETER, FRAME_OWNED_BY_CSTACK);
#elif MINOR >= 14
  SAME(OWNED_BY_INTERPRETER, FRAME_OWNED_BY_INTERPRETER);
#endif
#if MINOR >= 14 && HAS_NO_GIL
  FIELD(frame.bytecode_copy, Frame, tlbc_index);
  FIELD(code.bytecode_copies, PyCodeObject, co_tlbc);
#endif
}

static void compare_code(const struct python_layout *layout) {
  FIELD(code.file, PyCodeObject, co_filename);
  FIELD(code.first_line, PyCodeObject, co_firstlineno);
  FIELD(code.stack_size, PyCodeObject, co_stacksize);
#if MINOR == 9
  FIELD(code.line_table, PyCodeObject, co_lnotab);
#else
  FIELD(code.line_table, PyCodeObject, co_linetable);
#endif
#if MINOR <= 10
  FIELD(code.name, PyCodeObject, co_name);
#else
  FIELD(code.name, PyCodeObject, co_qualname);
  FIELD(code.bytecode, PyCodeObject, co_code_adaptive);
  FIELD(code.first_traceable, PyCodeObject, _co_firsttraceable);
  FIELD(code.locals, PyCodeObject, co_nlocalsplus);
#endif
#if MINOR >= 12
  FIELD(code.version, PyCodeObject, co_version);
#endif
}

static void compare_objects(const struct python_layout *layout) {
  FIELD(object.type, PyObject, ob_type);
  FIELD(object.header, PyVarObject, ob_size);
  FIELD(object.header, PyASCIIObject, length);
  FIELD(string.state, PyASCIIObject, state);
  FIELD(type.shared_keys, PyHeapTypeObject, ht_cached_keys);
  SAME(layout->string.ascii, sizeof(PyASCIIObject));
  SAME(layout->string.wide, sizeof(PyCompactUnicodeObject));
  AFTER_HEADER(BYTES_DATA, PyBytesObject, ob_sval);
  AFTER_HEADER(TYPE_NAME, PyTypeObject, tp_name);
  AFTER_HEADER(TYPE_SIZE, PyTypeObject, tp_basicsize);
  AFTER_HEADER(TYPE_DICT_OFFSET, PyTypeObject, tp_dictoffset);
  AFTER_HEADER(METHOD_SELF, PyCFunctionObject, m_self);
  AFTER_HEADER(DICT_KEYS, PyDictObject, ma_keys);
  AFTER_HEADER(DICT_VALUES, PyDictObject, ma_values);
  PyASCIIObject string = {.state = {.kind = 1, .compact = 1, .ascii = 1}};
  uint32_t state;
  memcpy(&state, &string.state, sizeof state);
  SAME(0x19U << layout->string.kind_shift, state);
}

int main(void) {
  const struct python_layout *layout = python_layout_of(MINOR, HAS_NO_GIL);
  if (!layout) return puts("the version is not in the table"), 1;
  compare_frames(layout);
  compare_code(layout);
  compare_objects(layout);
}
