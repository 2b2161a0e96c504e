/* The values that a thread has open, which are regions. All of this is for code that has entered the probe. While
 * silent it keeps count, and writes only the ends of what began before. */
#pragma once
#include "core/thread.h"

/* Records one of Extrae's events. */
void open_value(struct thread *thread, uint64_t now, uint32_t type, uint64_t value);

/* Resuming suspends the virtual thread before, if the program has not. */
void virtual_thread_resume(struct thread *thread, uint64_t now, uint32_t id);
void virtual_thread_suspend(struct thread *thread, uint64_t now);

/* Records, if it is new, what the program's runtime calls the thread. */
void note_thread_number(struct thread *thread, uint64_t now, uint32_t number);
