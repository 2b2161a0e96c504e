#pragma once
#include "base.h"

/* Call it before the thread runs on a stack that the program made. If that is small, samples get another. */
void altstack_provide_for(size_t stack_size);

/* Gives the thread back the alternate signal stack that the program asked for. */
void altstack_restore(void);
