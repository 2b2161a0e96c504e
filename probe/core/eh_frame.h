/* Finds the unwind instructions for an address in a module's .eh_frame. */
#pragma once
#include "arch.h"
#include "cursor.h"
#include "module.h"

struct frame_description {
  struct cursor common, own; /* the instructions of the CIE and of the FDE */
  uintptr_t start;
  uint64_t code_factor;
  int64_t data_factor;
  bool signal_frame;
};

bool eh_frame_find(const struct module *module, uintptr_t pc, struct frame_description *found);
