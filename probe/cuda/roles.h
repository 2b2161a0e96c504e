/* What each function of CUDA's means to the probe. It goes by the name, since every release adds numbers. */
#pragma once
#include "core/base.h"
#include "core/format_gen.h"

/* A role is an action of gpu_call, or one of these. */
enum { NO_ROLE = 0, BEGINS_CAPTURE = 16, ENDS_CAPTURE, RESETS_DEVICE, QUERIES };

/* `name` is like cudaLaunchKernel_ptsz_v7000 or cuMemcpyHtoD_v2. */
uint8_t role_of(const char *name);
