/* The way of every MPI call through the probe. */
#include "core/define.h"
#include "core/track.h"
#include "request.h"

/* MPI_ERR_OTHER in Open MPI, and an error in any library. */
enum { NO_SUCH_FUNCTION = 16 };

int mpi_dispatch(uint32_t entry, struct mpi_frame *frame);

static NOINLINE int record_time(struct invocation *in, enum wait_kind kind) {
  const struct mpi_group *group = group_argument(in);
  if (group) waits_for(in, group->id, has(in, 'd') ? int_argument(in, 'd') : -1);
  int code = mpi_run(in, kind);
  mpi_end_by_flag(in, code);
  if (has(in, 'q') && !code) mpi_add_opaque_request(in);
  return code;
}

static ALWAYS_INLINE int record(struct invocation *in) {
  if (likely(in->function->sort == SORT_POINT)) return mpi_record_point(in);
  switch ((enum mpi_sort)in->function->sort) {
  case SORT_INIT: return mpi_record_init(in);
  case SORT_SESSION_END: return mpi_record_session_end(in);
  case SORT_FINALIZE: return mpi_record_finalize(in);
  case SORT_ABORT: return record_time(in, KIND_CALL);
  case SORT_POINT: return mpi_record_point(in);
  case SORT_COLLECTIVE: return mpi_record_collective(in);
  case SORT_IMMEDIATE:
  case SORT_PERSISTENT: return mpi_record_request(in);
  case SORT_PARTITIONED: return mpi_record_partitioned(in);
  case SORT_READY: return mpi_record_ready(in);
  case SORT_ARRIVED: return mpi_record_arrived(in);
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
  return cache_id(&mpi_functions[entry].name, define_name(thread, text_of(name)));
}

static NOINLINE bool starts_recording(struct invocation *in) {
  enum mpi_phase phase = PEEK(mpi.phase);
  if (in->function->sort == SORT_INIT) return phase != PHASE_OVER || mpi.rank >= 0; /* A forked child is no rank. */
  if (phase != PHASE_BEFORE) return false;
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

/* If the thread has left its outermost call, by a jump or for another fiber, that is closed. */
static NOINLINE bool is_nested(struct invocation *in, const struct mpi_thread *state) {
  struct thread *thread = in->thread;
  if (frame_is_live(thread, state->outermost, state->calls, (uintptr_t)in)) return true;
  uintptr_t outer = (uintptr_t)state->outermost - offsetof(struct invocation, canary);
  if (thread->call.open && (uintptr_t)thread->call.frame == outer + offsetof(struct invocation, call))
    call_abandon(thread, ticks_now());
  return false;
}

static ALWAYS_INLINE int run(struct invocation *in, uint32_t entry) {
  struct thread *thread = in->thread;
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  if (unlikely(!state) && !(state = mpi_start_thread(thread))) return mpi_forward(in);
  if (unlikely(state->outermost) && is_nested(in, state)) return run_nested(in);
  if (unlikely(__atomic_load_n(&mpi.phase, __ATOMIC_ACQUIRE) != PHASE_RUNNING) && !starts_recording(in))
    return mpi_forward(in);
  in->call.name = cached_id(&in->function->name);
  if (unlikely(!in->call.name)) in->call.name = define_function_name(thread, entry);
  in->canary = ++state->calls;
  state->outermost = &in->canary;
  int code = record(in);
  if (unlikely(poll_of(in->thread)->uncounted[0].name) && in->out) poll_write_counts(in->thread, in->now);
  if (likely(state->outermost == &in->canary)) state->outermost = NULL;
  return code;
}

static NOINLINE struct mpi_target find_target(uint32_t entry, const void *site) {
  if (!__atomic_load_n(&mpi_functions[entry].ready, __ATOMIC_ACQUIRE)) mpi_describe(entry);
  /* Another library's constructor may call before the probe's has run. */
  image_start();
  return mpi_target_of(entry, site);
}

int mpi_dispatch(uint32_t entry, struct mpi_frame *frame) {
  struct mpi_function *function = &mpi_functions[entry];
  struct mpi_target target = {__atomic_load_n(&function->real, __ATOMIC_ACQUIRE), false};
  if (unlikely(!target.real) && !(target = find_target(entry, frame->site)).real) return NO_SUCH_FUNCTION;
  for (int i = ARGUMENT_REGISTERS; i < function->arity; i++)
    frame->words[i] = frame->stack_arguments[i - ARGUMENT_REGISTERS];
  /* One initialiser for all of it would become a slow string instruction. */
  struct invocation in;
  in.call = (struct call){.site = frame->site};
  in.thread = followed_thread();
  in.function = function;
  in.real = target.real;
  in.words = frame->words;
  in.nested = false;
  in.out = NULL;
  in.canary = 0; /* An earlier call may have been abandoned in this very place. */
  if (unlikely(!in.thread || target.foreign)) return mpi_call_real(&in);
  THREAD_ENTER(in.thread);
  int code = run(&in, entry);
  thread_leave(in.thread);
  return code;
}
