#pragma once

/* Gives the thread back the alternate signal stack that the program asked for. */
void altstack_restore(void);
