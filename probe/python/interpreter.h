/* The CPython that the process has loaded, if any. */
#pragma once
#include "core/thread.h"
#include "layout.h"

struct address_range {
  uintptr_t start, size;
};

static inline bool in_range(struct address_range range, uintptr_t address) {
  return address - range.start < range.size;
}

struct interpreter {
  bool loaded;                        /* set last */
  bool permanent;                     /* it came with the program, so it is never unloaded */
  bool alone;                         /* its file holds no code of the user's */
  bool is_program;                    /* the executable is python, and no program that embeds it */
  const struct python_layout *layout; /* NULL if the version is unknown */
  struct address_range module, evaluation_loop, runtime;
  uintptr_t code_type, method_type;
  /* The only functions of Python's that the probe calls. Each reads a word and takes no lock. */
  void *(*this_thread_state)(void);
  int (*is_finalizing)(void);
  uint64_t seen_in; /* the generation of the image in which it was last found loaded */
  char version[12];
};

extern HIDDEN struct interpreter python;

/* The address of the calling thread's PyThreadState, or 0 if there is none that can be read. `in_interpreter` says
 * that the thread is running code of the interpreter's, which proves that it is not being unloaded. */
uintptr_t python_thread_state(struct thread *thread, bool in_interpreter);
