/* The regions and waits that a thread is inside. They nest as deep as tasks recurse. */
#pragma once
#include "core/team.h"

enum scope_kind {
  SCOPE_NONE,
  SCOPE_FORK, /* a region whose team is not known yet */
  SCOPE_MASTER,
  SCOPE_WORKER,
  SCOPE_HIDDEN, /* a region that the runtime made for itself */
  SCOPE_BARRIER,
  SCOPE_TASKWAIT,
};

struct scope {
  struct scope *outer, *inner;
  enum scope_kind kind;
  const void *team; /* of the innermost region */
  union {
    struct {
      uint64_t ticks;
      uint32_t stack, size;
      bool league, grows;
    } region;
    struct {
      const void *task; /* the one that waits; NULL until it first makes way for another */
      bool open, paused;
      struct paused_call call;
    } wait;
  };
  bool alone; /* no other thread shares the innermost region */
};

extern HIDDEN THREAD_LOCAL struct scopes {
  struct scope *top;
  const struct thread *owner; /* differs in a forked child, which is inside none of its parent's */
  uint32_t largest_request;   /* for threads, by any region that this thread has forked */
} scopes;

/* Each returns NULL, and stops the recording, when memory is out. */
struct scope *scopes_start(const struct thread *thread);
struct scope *scopes_extend(struct scope *last);

void scopes_free(void);

/* The bottom of the stack is of SCOPE_NONE. */
static inline struct scope *scope_top(const struct thread *thread) {
  return likely(scopes.owner == thread) ? scopes.top : scopes_start(thread);
}

static inline struct scope *scope_push(struct scope *top, enum scope_kind kind) {
  struct scope *scope = likely(top->inner) ? top->inner : scopes_extend(top);
  if (unlikely(!scope)) return NULL;
  scope->kind = kind;
  scope->team = top->team;
  scope->alone = top->alone;
  return scopes.top = scope;
}

static inline void scope_pop(const struct scope *top) { scopes.top = top->outer; }

static inline bool scope_is_wait(const struct scope *scope) { return scope->kind >= SCOPE_BARRIER; }
