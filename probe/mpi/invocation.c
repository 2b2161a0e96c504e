#include "invocation.h"
#include "core/system.h"

struct mpi_thread *mpi_start_thread(struct thread *thread) {
  struct mpi_thread *state =
      poll_start_thread(thread, POLLED_MPI, mpi_in_library) ? allocate_pages(sizeof *state) : NULL;
  if (!state) image_stop(ENOMEM);
  return thread->area_states[AREA_MPI] = state;
}

/* Enters the probe, and returns whether the thread still records. A user-level thread may have moved to another
 * kernel thread during the call. */
static bool enter_again(struct invocation *in) {
  struct thread *thread = followed_thread();
  bool moved = unlikely(thread != in->thread) && thread && mpi.rank >= 0; /* A forked child is no rank. */
  if (moved && (thread->area_states[AREA_MPI] || mpi_start_thread(thread))) in->thread = thread;
  THREAD_ENTER(in->thread);
  return in->thread == thread;
}

int mpi_forward(struct invocation *in) {
  thread_leave(in->thread);
  int code = mpi_call_real(in);
  enter_again(in);
  return code;
}

/* If a call that was open returns after all, the thread had left it for another fiber, and closed it then. It is opened
 * once more, so that its messages are recorded. */
void mpi_return_slowly(struct invocation *in) {
  bool was_open = in->call.thread;
  in->call.thread = NULL;
  if (!enter_again(in) || !was_open || PEEK(mpi.phase) != PHASE_RUNNING) return;
  MPI_WARN_ONCE(in->thread, "its user-level threads switch inside MPI calls, so those calls count from when they "
                            "return, and their waiting may look like work; call MPI from one of them on each thread");
  call_abandon(in->thread, in->now);
  in->call.in_poll = false;
  call_open(in->thread, &in->call, in->now);
  call_take_open(in->thread, &in->call, in->now);
}

void mpi_begin_slowly(struct invocation *in) {
  struct thread *thread = in->thread;
  in->call.indirect = mpi_in_bindings(in->call.site);
  thread_leave(thread);
  if (!in->nested) call_begin(&in->call);
  /* A reading would write the call's beginning, and most tests are to leave no event. */
  if (!counters_wanted(EDGE_MPI) || !in->call.thread || mpi_is_test(in) || !traced_thread()) return;
  THREAD_ENTER(thread);
  counters_read(thread, thread->status->ticks);
  thread_leave(thread);
}

int mpi_run(struct invocation *in, enum wait_kind kind) { return mpi_run_inline(in, kind); }

/* A loop may hold several tests. It goes by the one that ends it. */
static void rename_loop(struct invocation *in) {
  struct status *status = in->thread->status;
  uint32_t stack = stack_within_budget(in->thread, in->call.site, in->now);
  status->stack = stack ? stack : stack_whole(in->thread);
  status->name = in->call.name;
  status->object = in->call.object_id;
  status->holder = in->call.holder;
  status->kind = in->call.kind;
  in->thread->call.partial_stack = false;
}

void mpi_before_unusual_end(struct invocation *in) {
  if (in->call.in_poll && !in->thread->call.written) rename_loop(in);
  if (!is_paused(in->thread)) counters_at(in->thread, EDGE_MPI, in->now);
}

static void free_scratch(struct scratch scratch) {
  if (scratch.bytes) KERNEL(munmap, scratch.bytes, scratch.size);
}

struct scratch mpi_take_scratch(struct thread *thread, size_t size) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  struct scratch scratch = state->scratch;
  state->scratch = (struct scratch){0};
  if (likely(size <= scratch.size)) return scratch;
  free_scratch(scratch);
  size = round_up(2 * size, PAGE);
  char *bytes = allocate_pages(size);
  if (!bytes) image_stop(ENOMEM);
  return (struct scratch){bytes, bytes ? size : 0};
}

void mpi_give_back_scratch(struct thread *thread, struct scratch scratch) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  if (unlikely(state->scratch.bytes)) free_scratch(scratch);
  else state->scratch = scratch;
}
