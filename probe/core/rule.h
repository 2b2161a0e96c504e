/* How to get from a frame to its caller, boiled down to a word or two so that it caches without a lock. */
#pragma once
#include "module.h"

/* STEP_GENERATED is for code in no module, which has no unwind information and may keep a frame pointer. */
enum step { STEP_NONE, STEP_CALL, STEP_SIGNAL, STEP_GENERATED };
enum saved_fp { FP_UNCHANGED, FP_AT_CFA, FP_AT_FP, FP_LOST };

/* The canonical frame address (CFA) is the caller's stack pointer. */
struct rule {
  int32_t cfa_offset;
  return_place returns;
  saved_offset fp_offset;
  uint8_t cfa_addend; /* added after cfa_indirect */
  uint8_t step : 2, saved_fp : 2, cfa_from_fp : 1, cfa_indirect : 1;
};

struct rule rule_at(const struct module *module, uintptr_t pc);
