/* Which functions the user chose. Patterns apply to demangled names, so the recorder decides. */
#pragma once
#include "core/shadow.h"

/* The thread has entered the probe. If the recorder does not answer, all is selected, with a warning. */
bool is_selected(struct thread *thread, enum frame_key type, uintptr_t key);
