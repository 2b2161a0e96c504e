#include "invocation.h"
#include "core/system.h"

int mpi_forward(const struct invocation *in) {
  thread_leave(in->thread);
  int code = mpi_call_real(in);
  THREAD_ENTER(in->thread);
  return code;
}

void mpi_begin_slowly(struct invocation *in) {
  struct thread *thread = in->thread;
  in->call.tests |= has(in, 'l');
  in->call.indirect = mpi_in_bindings(in->call.site);
  thread_leave(thread);
  if (!in->nested) call_begin(&in->call);
  /* A reading would write the call's beginning, and most tests are to leave no event. */
  if (!counters_wanted(EDGE_MPI) || !in->call.thread || in->call.tests || !traced_thread()) return;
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

void *mpi_scratch(struct thread *thread, size_t size) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  if (likely(size <= state->scratch_size)) return state->scratch;
  if (state->scratch) KERNEL(munmap, state->scratch, state->scratch_size);
  size = round_up(2 * size, PAGE);
  state->scratch = allocate_pages(size);
  state->scratch_size = state->scratch ? size : 0;
  if (!state->scratch) image_stop(ENOMEM);
  return state->scratch;
}
