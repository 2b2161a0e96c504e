/* The program's signal handlers run behind stubs. That lets the probe move them off its own signal stack, and count
 * what they do during a wait as work. */
#pragma once
#include "base.h"

/* An action as the rt_sigaction system call takes it. */
struct kernel_action {
  void *handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

/* Returns what to give the kernel in a handler's place. SIG_IGN and its like stay as they are. */
void *handler_stub(void *handler);

/* The reverse, for what the kernel reports. */
void *handler_behind(void *stub);
