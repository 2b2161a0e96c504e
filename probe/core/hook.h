/* What `holdup link` puts between a program and each function that the probe knows.
 *
 * The linker sends the program's calls to a stub, which jumps to the hook's target, or else straight to
 * the real function. Targets stay NULL unless the program runs under holdup, so alone, and before libc
 * has set up thread-local storage, no wrapper runs. One probe sets them. In a static program that is the
 * linked one. In a dynamic program the linked one stands down, and the preloaded one, which sees the calls
 * to shared libraries anyway, takes the hooks of the runtimes that came from archives. */
#pragma once
#include "base.h"

/* A relinked program has a note of this name. Its type is the version of the layout below, and its
 * content the distance from there to the hooks: an array of pointers that ends with NULL. */
#define HOOKS_NOTE_NAME "holdup"
#define HOOKS_NOTE_TYPE 1

struct hook {
  void *target; /* first, where the stub reads it */
  const char *name;
  const char *version; /* that the wrapper is exported under, or NULL */
  void *wrapper;       /* the linked probe's; NULL for a function that the probe only calls */
  void *(*real)(void); /* returns NULL if the program lacks the function */
};

/* Sends the program's calls to this probe. */
void hooks_take(void);

/* The function in the executable that this probe's wrapper stands for, or NULL. */
void *hooked_function(const char *name);

/* --wrap puts stubs in the loader's tables. The probe's own calls go past them, as they are not the program's. */
extern HIDDEN void *(*behind_stub)(void *address);
static inline void *unwrapped(void *address) { return unlikely(behind_stub) ? behind_stub(address) : address; }
