/* Reads the calling thread's Python frames. */
#pragma once
#include "state.h"

/* Fills `frames` with up to `most` of them, from the PyThreadState at `state`. It leaves none if they are torn. */
void read_python_frames(struct python_thread *own, uintptr_t state, uint32_t most);

/* The address that stands for a frame in a stack's definition. */
uint64_t define_python_frame(struct thread *thread, struct python_thread *own, const struct python_frame *frame);
