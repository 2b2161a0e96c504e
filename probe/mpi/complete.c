/* Every form of Wait, Test and Request_get_status.
 *
 * Only a status tells what a receive got, so one that the program ignores is replaced by the probe's. Open MPI's
 * Waitall and Testall are the exception. They have separate code for ignored statuses, which reports other errors, so
 * a replacement could abort a job that runs well untraced. There the status is read from the request itself. */
#include "request.h"
#include "status.h"

struct completion {
  struct invocation *in;
  const void *handles; /* as they were before the call */
  const char *statuses;
  bool statuses_in_requests; /* instead; only in Open MPI */
  struct scratch scratch;
  uint64_t made_by;
  int count;
};

/* How one request ended. */
struct ending {
  bool pending; /* it has not, after all: the call gave up at another's error */
  int error;
  const void *status; /* NULL if there is nothing more to know */
};

static void write_end(const struct invocation *in, const struct mpi_request *request, struct ending ending) {
  bool cancelled = unlikely(request->cancelled) && ending.status && mpi_status_cancelled(ending.status);
  bool failed = cancelled || !mpi_took_place(ending.error);
  if (request->sends || !request->receives)
    emit_complete(in->out, in->now, request->number, failed ? OUTCOME_FAILED : OUTCOME_DONE);
  if (!request->receives) return;
  uint64_t number = request->number + request->sends;
  if (failed) return emit_complete(in->out, in->now, number, OUTCOME_FAILED);
  struct mpi_envelope got = {request->source, request->source_tag, request->source_bytes};
  if (!request->described) {
    if (!ending.status) return emit_complete(in->out, in->now, number, OUTCOME_UNSEEN);
    got = mpi_status_envelope(ending.status);
  }
  emit_receive(in->out, in->now, request->group, got.source, got.tag, got.bytes, number);
}

static bool handle_changed(const struct completion *all, int index) {
  return mpi_handle_at(pointer_argument(all->in, 'Q'), index) != mpi_handle_at(all->handles, index);
}

static struct ending ending_in_status(const struct completion *all, int place, int code) {
  const void *status = all->statuses + (size_t)place * mpi.abi.status_size;
  if (likely(!code) || mpi_error_class(code) != mpi.abi.error_in_status) return (struct ending){false, code, status};
  int error = mpi_status_error(status);
  return (struct ending){mpi_error_class(error) == mpi.abi.pending, error, status};
}

/* A request that lost its handle ended well. If it was a plain send or receive, it now lies unchanged in one of the
 * library's free lists. Other kinds may have gone back to malloc, and are not read. */
static struct ending ending_in_request(const struct completion *all, int index, const struct mpi_request *request) {
  const struct open_mpi_progress *progress = open_mpi_progress_of(mpi_handle_at(all->handles, index));
  if (!handle_changed(all, index)) return (struct ending){progress->state != 1, progress->status.error, progress};
  return (struct ending){.status = (request->sends || request->receives) && !request->sendrecv ? progress : NULL};
}

/* The outputs speak of request `index`, with the status at `place`. */
static void finish(const struct completion *all, int index, int place, int code) {
  struct ending ending = {0};
  if (!all->statuses_in_requests) ending = ending_in_status(all, place, code);
  mpi_lock();
  struct mpi_request *kept = mpi_find_request(mpi_handle_at(all->handles, index), all->made_by), request;
  if (kept && all->statuses_in_requests) ending = ending_in_request(all, index, kept);
  if (!kept || ending.pending) return mpi_unlock();
  request = *kept;
  if (kept->persistent || all->in->function->rule == RULE_PEEKS) kept->number = 0;
  else mpi_remove_request(kept);
  mpi_unlock();
  if (request.number && request.group && all->in->out) write_end(all->in, &request, ending);
}

/* After an error, the outputs mean something only if it was a request's. Such a request has lost its handle. */
static NOINLINE bool error_ended_any(const struct completion *all, int code) {
  int class = mpi_error_class(code);
  if (class == mpi.abi.error_in_status || class == mpi.abi.truncated) return true;
  for (int i = 0; has(all->in, 'Q') && i < all->count; i++)
    if (handle_changed(all, i)) return true;
  return false;
}

/* How many requests the outputs speak of. */
static ALWAYS_INLINE int count_ended(const struct completion *all, int code) {
  const struct invocation *in = all->in;
  if (!all->count || (unlikely(code) && !error_ended_any(all, code))) return 0;
  if (has(in, 'x')) {
    int count = *(const int *)pointer_argument(in, 'x');
    return count <= all->count ? count : 0;
  }
  if (has(in, 'l') && !code && !*(const int *)pointer_argument(in, 'l')) return 0;
  return has(in, 'i') ? 1 : all->count;
}

/* The index of the request that the outputs have at a place, or -1. */
static int index_at(const struct completion *all, int place) {
  int index = has(all->in, 'i') ? ((const int *)pointer_argument(all->in, 'i'))[place] : place;
  return index >= 0 && index < all->count ? index : -1;
}

/* A test also reports success for requests that had ended before, and a loop may go on asking. */
static bool any_newly_ended(const struct completion *all, int ended) {
  bool found = false;
  mpi_lock();
  for (int place = 0; place < ended && !found; place++) {
    int index = index_at(all, place);
    if (index < 0) continue;
    mpi_handle handle = mpi_handle_at(all->handles, index);
    const struct mpi_request *request = mpi_find_request(handle, all->made_by);
    found = request ? request->number : handle != mpi.abi.no_request && all->in->function->rule != RULE_PEEKS;
  }
  mpi_unlock();
  return found;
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

/* What a call's requests are like before it. */
struct survey {
  bool any_failed, any_sendrecv;
};

static struct survey survey_requests(const struct completion *all) {
  struct survey survey = {0};
  mpi_lock();
  for (int i = 0; i < all->count; i++) {
    mpi_handle handle = mpi_handle_at(all->handles, i);
    const struct mpi_request *request = mpi_find_request(handle, all->made_by);
    if (!request || !request->number) continue;
    survey.any_failed |= open_mpi_progress_of(handle)->status.error != 0;
    survey.any_sendrecv |= request->sendrecv;
  }
  mpi_unlock();
  return survey;
}

/* Whether ignored statuses stay ignored. A freed request cannot be read if another thread may reuse it first, or if it
 * is an Isendrecv's. Then they do only where the two ways are known to differ: if a request failed before the call. */
static bool reads_requests(const struct completion *all) {
  const struct invocation *in = all->in;
  if (!mpi.abi.progress_offset || !has(in, 'k') || has(in, 'i') || in->function->rule == RULE_PEEKS) return false;
  struct survey survey = survey_requests(all);
  return survey.any_failed || !(mpi.concurrent || survey.any_sendrecv);
}

/* Room in the wrapper's frame, which is quicker than the thread's scratch memory. */
enum { FEW_REQUESTS = 2 };
struct few_requests {
  mpi_handle handles[FEW_REQUESTS];
  union mpi_status statuses[FEW_REQUESTS];
};

/* Copies the handles, which the call overwrites, and asks for the statuses that the program ignores. */
static bool prepare(struct completion *all, struct few_requests *few) {
  struct invocation *in = all->in;
  const void *handles = has(in, 'Q') ? pointer_argument(in, 'Q') : word(in, 'q');
  if (all->count <= 0 || !handles) return all->count = 0, true;
  size_t room = round_up((size_t)all->count * mpi.abi.handle_size, sizeof(mpi_handle));
  char *copy = (char *)few;
  if (all->count > FEW_REQUESTS) {
    all->scratch = mpi_take_scratch(in->thread, room + all->count * sizeof(union mpi_status));
    if (!(copy = all->scratch.bytes)) return false;
  }
  if (mpi.family == FAMILY_MPICH)
    for (int i = 0; i < all->count; i++) ((uint32_t *)copy)[i] = ((const uint32_t *)handles)[i];
  else
    for (int i = 0; i < all->count; i++) ((mpi_handle *)copy)[i] = ((const mpi_handle *)handles)[i];
  all->handles = copy;
  if (*word(in, 'u') == mpi.abi.ignored_status) {
    all->statuses_in_requests = reads_requests(all);
    if (all->statuses_in_requests) return true;
    *word(in, 'u') = (uintptr_t)(copy + room);
  }
  all->statuses = pointer_argument(in, 'u');
  return true;
}

static ALWAYS_INLINE bool found_nothing(const struct completion *all, int code) {
  if (code || !mpi_is_test(all->in)) return false;
  int ended = count_ended(all, code);
  return ended <= 0 || !any_newly_ended(all, ended);
}

/* Ends a call that has found something, or is no test. One in a loop has not needed its peer so far. */
static NOINLINE int finish_all(const struct completion *all, int code) {
  int ended = count_ended(all, code);
  if (all->in->call.in_poll) name_peer(all);
  mpi_end(all->in);
  for (int place = 0; place < ended; place++)
    if (index_at(all, place) >= 0) finish(all, index_at(all, place), place, code);
  return code;
}

static ALWAYS_INLINE int run_untimed(const struct completion *all) {
  struct invocation *in = all->in;
  thread_leave(in->thread);
  int code = mpi_call_real(in);
  if (unlikely(!call_enter_to_close(&in->call))) in->now = ticks_now(), mpi_return_slowly(in);
  else if (unlikely(!found_nothing(all, code))) in->now = ticks_now();
  else return poll_count(in->thread, in->call.name), poll_failed_untimed(in->thread), code;
  return found_nothing(all, code) ? (mpi_end_empty_handed(in), code) : finish_all(all, code);
}

static int run_prepared(const struct completion *all) {
  struct invocation *in = all->in;
  in->call.kind = KIND_MESSAGE;
  if (mpi_is_test(in) && poll_takes_untimed_test(in->thread, &in->call)) return run_untimed(all);
  bool in_loop = mpi_joins_loop(in);
  if (!in_loop) name_peer(all);
  int code = in_loop ? mpi_run_opened(in) : mpi_run(in, KIND_MESSAGE);
  return found_nothing(all, code) ? (mpi_end_empty_handed(in), code) : finish_all(all, code);
}

int mpi_record_complete(struct invocation *in) {
  struct completion all = {
      .in = in, .made_by = PEEK(mpi_requests_made), .count = has(in, 'k') ? int_argument(in, 'k') : 1};
  struct few_requests few = {0};
  int code = prepare(&all, &few) ? run_prepared(&all) : mpi_forward(in);
  if (all.scratch.bytes) mpi_give_back_scratch(in->thread, all.scratch);
  return code;
}
