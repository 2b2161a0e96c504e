/* Defines each device, context and stream once. These are for the collector. */
#pragma once
#include "core/thread.h"

/* Returns the stream's number in the trace. */
uint32_t define_gpu_stream(struct thread *writer, uint32_t context, uint32_t stream);

void define_gpu_context(struct thread *writer, uint32_t context, uint32_t device);
