/* Finding CUPTI and the driver in a process that is starting CUDA. */
#pragma once
#include "core/base.h"
#include "interface.h"

#define DRIVER_FILE "libcuda.so" /* its version follows */

#define AS_MEMBER(member, name, ...) int (*member)(__VA_ARGS__);

extern HIDDEN struct cupti {
  CUPTI_FUNCTIONS(AS_MEMBER)
  NEWER_CUPTI_FUNCTIONS(AS_MEMBER) /* NULL if they are absent */
  const char *path;
} cupti;

/* Any may be NULL. */
extern HIDDEN struct driver { DRIVER_FUNCTIONS(AS_MEMBER) } driver;

/* Fills in both, and calls neither. Returns NULL, or else what is wrong and its remedy. */
const char *cupti_open(void);

/* Whether an address lies in the driver, the runtime or CUPTI, as far as those were loaded then. */
bool cuda_in_library(const void *address);
