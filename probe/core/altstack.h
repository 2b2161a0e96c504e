/* Each thread's alternate signal stack, as the kernel knows it, is the probe's. So a sample never touches a stack of
 * the program's, which may be a fiber's with no room to spare. The stack that the program asks for is only noted,
 * and its handlers are moved there as they start. */
#pragma once
#include "arch.h"
#include <signal.h>

/* Only the pages that a signal touches take memory. The rest is for handlers that cannot be moved. */
enum { SIGNAL_STACK_SIZE = 96 << 10 };

/* Gives the calling thread `memory` as its signal stack, until altstack_restore. */
void altstack_install(char *memory);

/* Hands the kernel the stack that the program asked for. */
void altstack_restore(void);

/* Installs the probe's stack again as a sample returns, if it was taken away behind libc's back. */
void altstack_repair(ucontext_t *context);

/* Stands in for the sigaltstack system call. It returns -errno on failure. */
long altstack_set(const stack_t *wanted, stack_t *previous);

/* Whether a stack pointer of the calling thread lies in an alternate stack, the probe's or the program's. */
bool altstack_holds(uintptr_t sp);

/* Takes the stack pointer with which a handler was entered. If the kernel chose the probe's stack for it, this copies
 * the signal's frame to where it would lie untraced, and returns the distance. It returns 0 if the handler stays. */
intptr_t altstack_move_frame(uintptr_t entry_sp);

/* These go around a handler that was moved. They do what the kernel does to the program's setting meanwhile. */
stack_t altstack_enter_handler(void);
void altstack_leave_handler(stack_t before);

/* Whether a signal's handler runs off the probe's stack while that is free, as after an inline call of sigaltstack. */
bool altstack_was_passed_over(const ucontext_t *context);

/* Calls a function on the probe's signal stack, which must not be in use. */
void altstack_call(void *argument, void (*function)(void *));
