/* The working memory that a thread gets when it first meets the interpreter. A later thread reuses it. */
#pragma once
#include "core/unwind.h"
#include "reader.h"

/* Python's default limit on recursion is 1000. */
enum { MAX_PYTHON_DEPTH = 1024 };

/* A Python frame of the calling thread's. */
struct python_frame {
  uintptr_t address, code;
  uint64_t key; /* stands for its code and position, also if another code object gets that address later */
  /* From 3.11 on, one call of the evaluation loop runs many frames. The outermost has an address in that call's
   * native frame here, and the others have 0. */
  uintptr_t anchor;
  uint32_t offset; /* in the bytecode */
};

struct python_thread {
  struct reader reader;
  uint32_t count;        /* of `frames` */
  uint64_t gil_released; /* when the thread last gave the GIL to a waiter */
  struct {
    uint32_t thread; /* the id of the one that had it */
    uint64_t hash, next_look;
  } name;
  struct {
    uint32_t thread; /* likewise */
    uint64_t end;
  } poll;
  struct frame_extent extents[MAX_DEPTH]; /* of the native frames */
  char function[512], file[4096];
  struct python_frame frames[MAX_PYTHON_DEPTH]; /* innermost first */
  uint64_t merged[MAX_DEPTH + MAX_PYTHON_DEPTH];
};

/* Returns NULL if there is no memory. */
struct python_thread *python_thread_of(struct thread *thread);
