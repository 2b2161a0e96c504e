/* Where each version of CPython keeps what the probe reads. TestPythonLayouts compares the table with each
 * version's own headers. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Offsets in bytes. One that a version does not have is 0. */
struct python_layout {
  uint8_t minor; /* of Python 3 */
  bool free_threaded;
  /* `header` is the size of a PyObject. An object's own fields start there, with its length if it has one. */
  struct {
    uint16_t type, header;
  } object;
  /* PyThreadState. In 3.11 and 3.12, `frame` leads to a _PyCFrame. Frames are pushed at `stack_top`. */
  struct {
    uint16_t frame, stack_top, stack_limit;
  } state;
  /* _PyCFrame, of which each call of the evaluation loop has one on the C stack. */
  struct {
    uint16_t frame, outer;
  } cframe;
  /* PyFrameObject up to 3.10, then _PyInterpreterFrame. `slots` are its locals, followed by its value stack. */
  struct {
    uint16_t caller, code, position, owner, slots, bytecode_copy;
  } frame;
  /* PyCodeObject. `name` is the qualified one from 3.11 on. */
  struct {
    uint16_t name, file, first_line, line_table, version, bytecode, bytecode_copies, first_traceable, locals,
        stack_size;
  } code;
  /* PyUnicodeObject. Its `state` has three bits for the character's size at `kind_shift`, then "compact" and "ASCII".
   */
  struct {
    uint16_t state, kind_shift, ascii, wide;
  } string;
  /* PyHeapTypeObject: the keys that its instances' attributes share. */
  struct {
    uint16_t shared_keys;
  } type;
};

/* What follows `object.header` in the same way in every version. */
enum {
  BYTES_DATA = 16,
  TYPE_NAME = 8,
  TYPE_SIZE = 16,
  TYPE_DICT_OFFSET = 272,
  METHOD_SELF = 8,
  DICT_KEYS = 16,
  DICT_VALUES = 24,
};

/* A frame's owner, from 3.11 on. Those from OWNED_BY_INTERPRETER up mark a call of the evaluation loop. */
enum { OWNED_BY_THREAD, OWNED_BY_GENERATOR, OWNED_BY_INTERPRETER = 3 };

/* Returns NULL for a version that is not known. */
const struct python_layout *python_layout_of(unsigned minor, bool free_threaded);
