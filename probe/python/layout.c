#include "layout.h"
#include <stddef.h>

#define WITH_GIL .object = {.type = 8, .header = 16}
#define FREE_THREADED .free_threaded = true, .object = {.type = 24, .header = 32}

// clang-format off
static const struct python_layout layouts[] = {
    {9, WITH_GIL,
     .state = {.frame = 24},
     .frame = {.caller = 24, .code = 32, .position = 104, .slots = 360},
     .code = {.name = 112, .file = 104, .first_line = 40, .line_table = 120, .stack_size = 32},
     .string = {.state = 32, .kind_shift = 2, .ascii = 48, .wide = 72},
     .type = {.shared_keys = 864}},
    {10, WITH_GIL,
     .state = {.frame = 24},
     .frame = {.caller = 24, .code = 32, .position = 96, .slots = 352},
     .code = {.name = 112, .file = 104, .first_line = 40, .line_table = 120, .stack_size = 32},
     .string = {.state = 32, .kind_shift = 2, .ascii = 48, .wide = 72},
     .type = {.shared_keys = 872}},
    {11, WITH_GIL,
     .state = {.frame = 56, .stack_top = 304, .stack_limit = 312},
     .cframe = {.frame = 8, .outer = 16},
     .frame = {.caller = 48, .code = 32, .position = 56, .owner = 69, .slots = 72},
     .code = {.name = 128, .file = 112, .first_line = 72, .line_table = 136, .bytecode = 184,
              .first_traceable = 168, .locals = 76, .stack_size = 68},
     .string = {.state = 32, .kind_shift = 2, .ascii = 48, .wide = 72},
     .type = {.shared_keys = 872}},
    {12, WITH_GIL,
     .state = {.frame = 56, .stack_top = 240, .stack_limit = 248},
     .cframe = {.frame = 0, .outer = 8},
     .frame = {.caller = 8, .code = 0, .position = 56, .owner = 70, .slots = 72},
     .code = {.name = 128, .file = 112, .first_line = 68, .line_table = 136, .version = 92, .bytecode = 192,
              .first_traceable = 176, .locals = 72, .stack_size = 64},
     .string = {.state = 32, .kind_shift = 2, .ascii = 40, .wide = 56},
     .type = {.shared_keys = 880}},
    {13, WITH_GIL,
     .state = {.frame = 72, .stack_top = 240, .stack_limit = 248},
     .frame = {.caller = 8, .code = 0, .position = 56, .owner = 70, .slots = 72},
     .code = {.name = 128, .file = 112, .first_line = 68, .line_table = 136, .version = 92, .bytecode = 200,
              .first_traceable = 184, .locals = 72, .stack_size = 64},
     .string = {.state = 32, .kind_shift = 2, .ascii = 40, .wide = 56},
     .type = {.shared_keys = 880}},
    {13, FREE_THREADED,
     .state = {.frame = 72, .stack_top = 240, .stack_limit = 248},
     .frame = {.caller = 8, .code = 0, .position = 56, .owner = 70, .slots = 72},
     .code = {.name = 144, .file = 128, .first_line = 84, .line_table = 152, .version = 108, .bytecode = 216,
              .first_traceable = 200, .locals = 88, .stack_size = 80},
     .string = {.state = 48, .kind_shift = 2, .ascii = 56, .wide = 72},
     .type = {.shared_keys = 896}},
    {14, WITH_GIL,
     .state = {.frame = 72, .stack_top = 240, .stack_limit = 248},
     .frame = {.caller = 8, .code = 0, .position = 56, .owner = 74, .slots = 80},
     .code = {.name = 128, .file = 112, .first_line = 68, .line_table = 136, .version = 92, .bytecode = 208,
              .first_traceable = 192, .locals = 72, .stack_size = 64},
     .string = {.state = 32, .kind_shift = 2, .ascii = 40, .wide = 56},
     .type = {.shared_keys = 880}},
    {14, FREE_THREADED,
     .state = {.frame = 72, .stack_top = 240, .stack_limit = 248},
     .frame = {.caller = 8, .code = 0, .position = 56, .owner = 78, .slots = 80, .bytecode_copy = 72},
     .code = {.name = 144, .file = 128, .first_line = 84, .line_table = 152, .version = 108, .bytecode = 232,
              .bytecode_copies = 224, .first_traceable = 208, .locals = 88, .stack_size = 80},
     .string = {.state = 48, .kind_shift = 8, .ascii = 56, .wide = 72},
     .type = {.shared_keys = 896}},
};
// clang-format on

const struct python_layout *python_layout_of(unsigned minor, bool free_threaded) {
  for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
    if (layouts[i].minor == minor && layouts[i].free_threaded == free_threaded) return &layouts[i];
  return NULL;
}
