/* One call of an MPI function. A recorder looks at its arguments, runs it with mpi_run, and then tells what
 * it did. Recorders work inside the probe, which is left only for the call itself. They keep track of groups
 * and requests even when the call is not recorded. */
#pragma once
#include "core/emit_gen.h"
#include "core/frames.h"
#include "core/polling.h"
#include "core/stack.h"
#include "counters/counters.h"
#include "function.h"
#include "group.h"

/* As entry.c lays it out. */
struct mpi_frame {
  uintptr_t words[MPI_MOST_ARGUMENTS];
  const void *site;
  uintptr_t stack_arguments[];
};

struct scratch {
  char *bytes;
  size_t size;
};

struct mpi_thread {
  const uint64_t *outermost; /* the canary of the call that the thread is in */
  uint64_t calls;
  struct scratch scratch; /* empty while a call has it */
};

struct invocation {
  struct call call;
  struct thread *thread;
  struct mpi_function *function;
  void *real;
  uintptr_t *words;
  bool nested;          /* inside another MPI call */
  struct stream *out;   /* for the details, once the call has ended; NULL if it was not recorded */
  uint64_t now, canary; /* `now` is when the real function returned */
};

static ALWAYS_INLINE bool has(const struct invocation *in, char letter) {
  return in->function->places[letter - 'A'] >= 0;
}

static ALWAYS_INLINE uintptr_t *word(const struct invocation *in, char letter) {
  return &in->words[in->function->places[letter - 'A']];
}

static ALWAYS_INLINE int int_argument(const struct invocation *in, char letter) { return (int)*word(in, letter); }
static ALWAYS_INLINE void *pointer_argument(const struct invocation *in, char letter) {
  return (void *)*word(in, letter);
}

static ALWAYS_INLINE mpi_handle handle_argument(const struct invocation *in, char letter) {
  return *word(in, letter) & mpi.abi.handle_mask;
}

/* The size of the data that a count and a type describe. */
static ALWAYS_INLINE uint64_t bytes_argument(const struct invocation *in, char count, char type) {
  return mpi_bytes(in->function->large ? (int64_t)*word(in, count) : int_argument(in, count),
                   handle_argument(in, type));
}

/* The group of the call's communicator, window or file, if it is known. */
static ALWAYS_INLINE struct mpi_group *group_argument(const struct invocation *in) {
  if (likely(has(in, 'c'))) return mpi_find_group(handle_argument(in, 'c'));
  return has(in, 'f') ? mpi_find_group(*word(in, 'f')) : NULL;
}

/* The same after the call has shown the communicator to be valid. NULL if its traffic is not recorded. */
static ALWAYS_INLINE struct mpi_group *group_in_use(const struct invocation *in, struct mpi_group *known) {
  if (unlikely(!known) && has(in, 'c')) known = mpi_adopt_group(in->thread, handle_argument(in, 'c'));
  return known && known->id ? known : NULL;
}

/* Says in the thread's status whom the call waits for. `peer` is negative for nobody in particular. */
static ALWAYS_INLINE void waits_for(struct invocation *in, uint32_t group, int peer) {
  in->call.object_id = group;
  in->call.holder = group && peer >= 0 ? peer + 1 : 0;
}

static ALWAYS_INLINE int mpi_call_real(const struct invocation *in) {
  int (*real)(uintptr_t, ...) = in->real;
  const uintptr_t *w = in->words;
  if (in->function->arity <= 6) return real(w[0], w[1], w[2], w[3], w[4], w[5]);
  if (in->function->arity <= 8) return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
  return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

/* Whether the call may find nothing. */
static ALWAYS_INLINE bool mpi_is_test(const struct invocation *in) {
  const struct mpi_function *function = in->function;
  return has(in, 'l') || (function->sort == SORT_COMPLETE && function->rule != RULE_NONE);
}

/* Runs the real function, unrecorded. */
int mpi_forward(struct invocation *in);

/* Makes the thread's state. Without memory it stops the recording, and returns NULL. */
struct mpi_thread *mpi_start_thread(struct thread *thread);

/* Enters the probe after a real function whose call is not the thread's open one. */
void mpi_return_slowly(struct invocation *in);

/* Opens the call in any case, and leaves the probe. */
void mpi_begin_slowly(struct invocation *in);
void mpi_before_unusual_end(struct invocation *in);

/* Makes a test the next of the open loop, and leaves the probe. Returns false if it could not. */
static ALWAYS_INLINE bool mpi_joins_loop(struct invocation *in) {
  struct thread *thread = in->thread;
  if (!poll_is_open(thread) || in->nested || !mpi_is_test(in)) return false;
  uint64_t now = ticks_now();
  if (!poll_takes_test(thread, &in->call, now)) return false;
  call_take_open(thread, &in->call, now);
  thread_leave(thread);
  return true;
}

/* Runs the real function of a call that has been opened, and enters the probe again. */
static ALWAYS_INLINE int mpi_run_opened(struct invocation *in) {
  int code = mpi_call_real(in);
  in->now = ticks_now();
  if (unlikely(!call_enter_to_close(&in->call))) mpi_return_slowly(in);
  return code;
}

/* From one call's return to the next one's start, a message's sender is waiting for the reply. So the usual case
 * is inlined here. */
static ALWAYS_INLINE int mpi_run_inline(struct invocation *in, enum wait_kind kind) {
  struct thread *thread = in->thread;
  in->call.kind = kind;
  if (unlikely(thread->call.open) && mpi_joins_loop(in)) return mpi_run_opened(in);
  bool usual = !thread->call.open && !in->nested && !counters_wanted(EDGE_MPI);
  uint64_t now = likely(usual) ? ticks_now() : 0;
  uint32_t stack = likely(usual) ? stack_within_budget(thread, in->call.site, now) : 0;
  if (likely(stack)) {
    frames_settle(thread, now, (uintptr_t)in);
    thread->yield_end = 0;
    call_open_by_ids(thread, &in->call, stack, in->call.object_id, 0, now);
    call_take_open(thread, &in->call, now);
    thread_leave(thread);
  } else {
    mpi_begin_slowly(in);
  }
  return mpi_run_opened(in);
}

/* Opens the call and runs the real function. One of the next three must follow. */
int mpi_run(struct invocation *in, enum wait_kind kind);

static ALWAYS_INLINE void mpi_end(struct invocation *in) {
  if (unlikely(!in->call.thread)) return;
  if (unlikely(in->call.in_poll || counters_wanted(EDGE_MPI))) mpi_before_unusual_end(in);
  if (call_close(in->thread, in->now, 0, 0)) in->out = &in->thread->events;
}

static inline void mpi_end_empty_handed(struct invocation *in) {
  if (!in->call.thread) return;
  poll_count(in->thread, in->call.name);
  poll_failed(in->thread, &in->call, in->now);
}

/* Ends a call that may be a test, and returns whether it found anything. */
static ALWAYS_INLINE bool mpi_end_by_flag(struct invocation *in, int code) {
  bool found = likely(!has(in, 'l')) || code || *(const int *)pointer_argument(in, 'l');
  if (found) mpi_end(in);
  else mpi_end_empty_handed(in);
  return found;
}

/* Memory for one call, which must give it back: another fiber may make calls meanwhile. Without any it stops the
 * recording, and the result is empty. */
struct scratch mpi_take_scratch(struct thread *thread, size_t size);
void mpi_give_back_scratch(struct thread *thread, struct scratch scratch);

enum mpi_shape { SHAPE_ALL, SHAPE_FROM_ROOT, SHAPE_TO_ROOT, SHAPE_PREFIX, SHAPE_UNKNOWN };

/* A process's part in a collective. */
struct mpi_part {
  enum mpi_shape shape;
  int root;
  uint64_t bytes;
};

/* For a collective in which MPI forces no order, or that moves no data. */
static const struct mpi_part unordered = {.shape = SHAPE_UNKNOWN};

struct mpi_part mpi_part_of(const struct invocation *in, const struct mpi_group *group);

/* Counts a blocking collective, and writes its event. */
void mpi_write_round(const struct invocation *in, struct mpi_group *group, struct mpi_part part);

/* Starts the recording of a library that was initialised behind the probe's back. */
void mpi_catch_up(struct invocation *in);

int mpi_record_init(struct invocation *in);
int mpi_record_session_end(struct invocation *in);
int mpi_record_finalize(struct invocation *in);
int mpi_record_point(struct invocation *in);
int mpi_record_collective(struct invocation *in);
int mpi_record_request(struct invocation *in);
int mpi_record_partitioned(struct invocation *in);
int mpi_record_ready(struct invocation *in);
int mpi_record_arrived(struct invocation *in);
int mpi_record_start(struct invocation *in);
int mpi_record_cancel(struct invocation *in);
int mpi_record_forget(struct invocation *in);
int mpi_record_complete(struct invocation *in);
int mpi_record_create(struct invocation *in);
int mpi_record_destroy(struct invocation *in);
