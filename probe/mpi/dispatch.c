/* The way of every MPI call through the probe. */
#include "core/define.h"
#include "core/stack.h"
#include "core/system.h"
#include "counters/counters.h"
#include "request.h"

/* MPI_ERR_OTHER in Open MPI, and an error in any library. */
enum { NO_SUCH_FUNCTION = 16 };

int mpi_dispatch(uint32_t entry, struct mpi_frame *frame);

static ALWAYS_INLINE int forward(const struct invocation *in) {
  int (*real)(uintptr_t, ...) = in->real;
  const uintptr_t *w = in->words;
  if (in->function->arity <= MPI_REGISTER_ARGUMENTS) return real(w[0], w[1], w[2], w[3], w[4], w[5]);
  return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

int mpi_forward(const struct invocation *in) {
  thread_leave(in->thread);
  int code = forward(in);
  THREAD_ENTER(in->thread);
  return code;
}

int mpi_run(struct invocation *in, enum wait_kind kind) {
  struct thread *thread = in->thread;
  in->call.kind = kind;
  in->call.tests |= has(in, 'l');
  thread_leave(thread);
  if (likely(!in->nested)) call_begin(&in->call);
  /* A reading would write the call's beginning, and most tests are to leave no event. */
  if (counters_wanted(EDGE_MPI) && in->call.thread && !in->call.tests && traced_thread()) {
    THREAD_ENTER(thread);
    counters_read(thread, thread->status->ticks);
    thread_leave(thread);
  }
  int code = forward(in);
  in->now = ticks_now();
  if (!call_enter_to_close(&in->call)) in->call.thread = NULL, THREAD_ENTER(thread);
  return code;
}

/* A loop may hold several tests. It goes by the one that ends it. */
static NOINLINE void rename_loop(struct invocation *in) {
  struct status *status = in->thread->status;
  if (in->thread->call.written) return;
  uint32_t stack = stack_within_budget(in->thread, in->call.site, in->now);
  status->stack = stack ? stack : stack_whole(in->thread);
  status->name = in->call.name;
  status->object = in->call.object_id;
  status->holder = in->call.holder;
  status->kind = in->call.kind;
  in->thread->call.partial_stack = false;
}

void mpi_end(struct invocation *in) {
  if (!in->call.thread) return;
  if (unlikely(in->call.in_poll)) rename_loop(in);
  if (counters_wanted(EDGE_MPI) && !is_paused(in->thread)) counters_read(in->thread, in->now);
  if (call_close(in->thread, in->now, 0, 0)) in->out = &in->thread->events;
}

void mpi_end_empty_handed(struct invocation *in) {
  if (in->call.thread) poll_failed(in->thread, &in->call, in->now);
}

void *mpi_scratch(struct thread *thread, size_t size) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  if (likely(size <= state->scratch_size)) return state->scratch;
  if (state->scratch) KERNEL(munmap, state->scratch, state->scratch_size);
  state->scratch = allocate_pages(size = round_up(2 * size, PAGE));
  state->scratch_size = state->scratch ? size : 0;
  if (!state->scratch) image_stop(ENOMEM);
  return state->scratch;
}

static int record_time(struct invocation *in, enum wait_kind kind) {
  const struct mpi_group *group = group_argument(in);
  if (group) waits_for(in, group->id, has(in, 'd') ? int_argument(in, 'd') : -1);
  int code = mpi_run(in, kind);
  mpi_end_by_flag(in, code);
  if (has(in, 'q') && !code) mpi_add_opaque_request(in);
  return code;
}

static ALWAYS_INLINE int record(struct invocation *in) {
  switch ((enum mpi_sort)in->function->sort) {
  case SORT_INIT: return mpi_record_init(in);
  case SORT_SESSION: return mpi_record_session(in);
  case SORT_FINALIZE: return mpi_record_finalize(in);
  case SORT_ABORT: return record_time(in, KIND_CALL);
  case SORT_POINT: return mpi_record_point(in);
  case SORT_COLLECTIVE: return mpi_record_collective(in);
  case SORT_IMMEDIATE:
  case SORT_PERSISTENT: return mpi_record_request(in);
  case SORT_START: return mpi_record_start(in);
  case SORT_CANCEL: return mpi_record_cancel(in);
  case SORT_FORGET: return mpi_record_forget(in);
  case SORT_COMPLETE: return mpi_record_complete(in);
  case SORT_CREATE: return mpi_record_create(in);
  case SORT_DESTROY: return mpi_record_destroy(in);
  case SORT_MESSAGE: return record_time(in, KIND_MESSAGE);
  case SORT_TRANSFER: return record_time(in, KIND_TRANSFER);
  case SORT_WINDOW: return record_time(in, KIND_WINDOW);
  case SORT_STORAGE: return record_time(in, KIND_FILE);
  }
  __builtin_unreachable();
}

static NOINLINE uint32_t define_function_name(struct thread *thread, uint32_t entry) {
  char name[MPI_NAME_SIZE];
  mpi_spell(entry - entry % ENTRIES_PER_ROW, name);
  return mpi_functions[entry].name = define_name(thread, text_of(name));
}

static NOINLINE bool starts_recording(struct invocation *in) {
  if (PEEK(mpi.phase) != PHASE_BEFORE) return false;
  if (in->function->sort == SORT_INIT || in->function->sort == SORT_SESSION) return true;
  mpi_catch_up(in);
  return __atomic_load_n(&mpi.phase, __ATOMIC_ACQUIRE) == PHASE_RUNNING;
}

/* The library's calls to itself, a tool's, and those of callbacks are part of the outer call. Still, callbacks
 * create and free communicators that the program uses. */
static NOINLINE int run_nested(struct invocation *in) {
  uint8_t sort = in->function->sort;
  in->nested = true;
  if (PEEK(mpi.phase) != PHASE_RUNNING || (sort != SORT_CREATE && sort != SORT_DESTROY)) return mpi_forward(in);
  return sort == SORT_CREATE ? mpi_record_create(in) : mpi_record_destroy(in);
}

static ALWAYS_INLINE int run(struct invocation *in, uint32_t entry) {
  struct thread *thread = in->thread;
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  if (unlikely(!state) && !(state = thread->area_states[AREA_MPI] = allocate_pages(sizeof *state)))
    return image_stop(ENOMEM), mpi_forward(in);
  if (unlikely(state->outermost) && frame_is_live(thread, state->outermost, state->calls, (uintptr_t)in))
    return run_nested(in);
  if (unlikely(__atomic_load_n(&mpi.phase, __ATOMIC_ACQUIRE) != PHASE_RUNNING) && !starts_recording(in))
    return mpi_forward(in);
  in->call.name = likely(in->function->name) ? in->function->name : define_function_name(thread, entry);
  in->call.indirect = mpi_in_bindings(in->call.site);
  in->canary = ++state->calls;
  state->outermost = &in->canary;
  int code = record(in);
  state->outermost = NULL;
  return code;
}

int mpi_dispatch(uint32_t entry, struct mpi_frame *frame) {
  struct mpi_function *function = &mpi_functions[entry];
  if (unlikely(!__atomic_load_n(&function->ready, __ATOMIC_ACQUIRE))) mpi_describe(entry);
  for (int i = MPI_REGISTER_ARGUMENTS; i < function->arity; i++)
    frame->words[i] = frame->stack_arguments[i - MPI_REGISTER_ARGUMENTS];
  struct mpi_target target = {PEEK(function->real), false};
  if (unlikely(!target.real) && !(target = mpi_target_of(entry, frame->site)).real) return NO_SUCH_FUNCTION;
  /* Another library's constructor may call before the probe's has run. */
  if (unlikely(function->sort == SORT_INIT)) image_start();
  struct invocation in = {.call.site = frame->site,
                          .thread = followed_thread(),
                          .function = function,
                          .real = target.real,
                          .words = frame->words};
  if (unlikely(!in.thread || target.foreign)) return forward(&in);
  THREAD_ENTER(in.thread);
  int code = run(&in, entry);
  thread_leave(in.thread);
  return code;
}
