/* Every form of Wait and Test. */
#include "request.h"

struct completion {
  struct invocation *in;
  const void *handles; /* as they were before the call */
  const void *statuses;
  uint64_t made_by;
  int count;
};

static void write_end(const struct invocation *in, const struct mpi_request *request, struct mpi_outcome got) {
  bool failed = (request->cancelled && got.cancelled) || !mpi_took_place(got.error);
  if (request->sends || !request->receives)
    emit_complete(in->out, in->now, request->number, failed ? OUTCOME_FAILED : OUTCOME_DONE);
  if (!request->receives) return;
  uint64_t number = request->number + request->sends;
  if (request->source_tag != MPI_ANY_TAG)
    got = (struct mpi_outcome){.source = request->source, .tag = request->source_tag, .bytes = request->source_bytes};
  if (failed) emit_complete(in->out, in->now, number, OUTCOME_FAILED);
  else emit_receive(in->out, in->now, request->group, got.source, got.tag, got.bytes, number);
}

/* Request `index` has ended, with the status at `place`. */
static void finish(const struct completion *all, int index, int place, int code) {
  struct mpi_outcome got = mpi_read_status(all->statuses, place);
  if (likely(!code) || mpi_error_class(code) != mpi.abi.error_in_status) got.error = code;
  else if (mpi_error_class(got.error) == mpi.abi.pending) return;
  mpi_lock();
  struct mpi_request *kept = mpi_find_request(mpi_handle_at(all->handles, index), all->made_by), request;
  if (!kept) return mpi_unlock();
  request = *kept;
  if (kept->persistent || all->in->function->rule == RULE_PEEKS) kept->number = 0;
  else mpi_remove_request(kept);
  mpi_unlock();
  if (request.number && request.group && all->in->out) write_end(all->in, &request, got);
}

/* After an error, the outputs mean something only if it was a request's. Such a request has lost its handle. */
static bool error_ended_any(const struct completion *all, int code) {
  int class = mpi_error_class(code);
  if (class == mpi.abi.error_in_status || class == mpi.abi.truncated) return true;
  for (int i = 0; has(all->in, 'Q') && i < all->count; i++)
    if (mpi_handle_at(pointer_argument(all->in, 'Q'), i) != mpi_handle_at(all->handles, i)) return true;
  return false;
}

/* How many requests the outputs speak of. */
static int count_ended(const struct completion *all, int code) {
  const struct invocation *in = all->in;
  if (unlikely(code) && !error_ended_any(all, code)) return 0;
  if (has(in, 'x')) return *(const int *)pointer_argument(in, 'x');
  if (has(in, 'l') && !code && !*(const int *)pointer_argument(in, 'l')) return 0;
  if (has(in, 'i')) return *(const int *)pointer_argument(in, 'i') >= 0;
  return all->count;
}

/* A test of requests that have all ended before reports success too, and a loop may go on asking. */
static bool any_open(const struct completion *all) {
  bool open = false;
  mpi_lock();
  for (int i = 0; i < all->count && !open; i++) {
    mpi_handle handle = mpi_handle_at(all->handles, i);
    const struct mpi_request *request = mpi_find_request(handle, all->made_by);
    open = request ? request->number : handle != mpi.abi.no_request;
  }
  mpi_unlock();
  return open;
}

/* Names the peer in the status, if the requests have only one. A group without a peer would mean any rank. */
static void name_peer(const struct completion *all) {
  enum { MOST_TO_LOOK_AT = 8 };
  if (all->count > MOST_TO_LOOK_AT) return;
  mpi_lock();
  for (int i = 0; i < all->count; i++) {
    const struct mpi_request *request = mpi_find_request(mpi_handle_at(all->handles, i), all->made_by);
    if (!request || !request->number || !request->group) continue;
    int peer = request->receives ? request->source : request->sends ? request->destination : -1;
    if (all->in->call.object_id && (all->in->call.object_id != request->group || all->in->call.holder != peer + 1))
      peer = -1;
    waits_for(all->in, peer < 0 ? 0 : request->group, peer);
    if (peer < 0) break;
  }
  mpi_unlock();
}

/* Copies the handles, which the call overwrites, and asks for the statuses that the program ignores. */
static bool prepare(struct completion *all) {
  struct invocation *in = all->in;
  const void *handles = has(in, 'Q') ? pointer_argument(in, 'Q') : word(in, 'q');
  if (all->count <= 0 || !handles) return all->count = 0, true;
  size_t room = round_up((size_t)all->count * mpi.abi.handle_size, sizeof(mpi_handle));
  char *copy = mpi_scratch(in->thread, room + all->count * sizeof(union mpi_status));
  if (!copy) return false;
  if (mpi.open_mpi)
    for (int i = 0; i < all->count; i++) ((mpi_handle *)copy)[i] = ((const mpi_handle *)handles)[i];
  else
    for (int i = 0; i < all->count; i++) ((uint32_t *)copy)[i] = ((const uint32_t *)handles)[i];
  if (*word(in, 'u') == mpi.abi.ignored_status) *word(in, 'u') = (uintptr_t)(copy + room);
  all->handles = copy;
  all->statuses = pointer_argument(in, 'u');
  return true;
}

int mpi_record_complete(struct invocation *in) {
  struct completion all = {
      .in = in, .made_by = PEEK(mpi_requests_made), .count = has(in, 'k') ? int_argument(in, 'k') : 1};
  if (!prepare(&all)) return mpi_forward(in);
  name_peer(&all);
  in->call.tests = has(in, 'l') || in->function->rule == RULE_TESTS;
  int code = mpi_run(in, KIND_MESSAGE), ended = all.count ? count_ended(&all, code) : 0;
  if (in->call.tests && !code && (ended <= 0 || !any_open(&all))) return mpi_end_empty_handed(in), code;
  mpi_end(in);
  for (int place = 0; place < ended && place < all.count; place++) {
    int index = has(in, 'i') ? ((const int *)pointer_argument(in, 'i'))[place] : place;
    if (index >= 0 && index < all.count) finish(&all, index, place, code);
  }
  return code;
}
