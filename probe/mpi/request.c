#include "request.h"

uint64_t mpi_requests_made;
static struct mpi_table requests = {.entry_size = sizeof(struct mpi_request)};

struct mpi_request *mpi_find_request(mpi_handle handle, uint64_t made_by) {
  struct mpi_request *newest = NULL;
  for (struct mpi_request *at = mpi_table_find(&requests, handle); at; at = mpi_entry_from(at->entry.next, handle))
    if (at->made <= made_by && (!newest || at->made > newest->made)) newest = at;
  return newest;
}

void mpi_remove_request(struct mpi_request *request) { mpi_table_remove(&requests, &request->entry); }

/* Hold the lock. */
static uint64_t count_request(const struct mpi_request *request) {
  uint64_t first = mpi_requests_made + 1;
  POKE(mpi_requests_made, first + (request->sends && request->receives));
  return first;
}

void mpi_write_start(const struct invocation *in, const struct mpi_request *r) {
  if (!in->out || !r->group) return;
  if (r->sends) emit_send(in->out, in->now, r->group, r->destination, r->tag, r->bytes, r->number);
  if (r->receives) emit_post(in->out, in->now, r->group, r->source < 0 ? 0 : r->source + 1, r->number + r->sends);
  if (!r->sends && !r->receives)
    emit_collective(in->out, in->now, r->group, r->round, r->part.shape, r->part.root, r->part.bytes, r->number);
}

/* Requests that completed at once share one handle, which says nothing about any of them. */
static bool is_shared(mpi_handle handle) {
  enum { MPICH_BUILTIN = 1 };
  return mpi.family == FAMILY_MPICH ? handle >> 30 == MPICH_BUILTIN : handle == mpi.abi.finished_request;
}

/* The standard ABI does not say which handle that is. Two sends to nobody show it, if the library has one. */
static NOINLINE void find_shared_handle(mpi_handle communicator) {
  mpi_handle first = mpi.abi.no_request, second = mpi.abi.no_request;
  mpi.Isend(0, 0, (mpi_handle)STANDARD_BYTE_TYPE, mpi.abi.no_process, 0, communicator, &first);
  mpi.Isend(0, 0, (mpi_handle)STANDARD_BYTE_TYPE, mpi.abi.no_process, 0, communicator, &second);
  POKE(mpi.abi.finished_request, first == second ? first : mpi.abi.no_request);
  mpi.Wait((uintptr_t)&first, mpi.abi.ignored_status);
  mpi.Wait((uintptr_t)&second, mpi.abi.ignored_status);
}

void mpi_add_request(const struct invocation *in, struct mpi_request *request) {
  mpi_handle handle = mpi_handle_at(pointer_argument(in, 'q'), 0);
  if (!is_shared(handle) || request->receives) {
    mpi_lock();
    struct mpi_request *kept = mpi_table_add(&requests, handle);
    request->made = count_request(request);
    request->number = request->persistent ? 0 : request->made;
    if (kept) request->entry = kept->entry, *kept = *request;
    mpi_unlock();
  }
  if (!request->persistent) mpi_write_start(in, request);
}

void mpi_add_opaque_request(const struct invocation *in) {
  if (mpi.concurrent) mpi_add_request(in, &(struct mpi_request){.persistent = in->function->sort == SORT_PERSISTENT});
}

/* Returns false if it has no peer. */
static bool describe_messages(const struct invocation *in, struct mpi_request *request) {
  request->sends = has(in, 'd') && (request->destination = int_argument(in, 'd')) != mpi.abi.no_process;
  request->receives = has(in, 's') && (request->source = int_argument(in, 's')) != mpi.abi.no_process;
  if (request->sends) request->tag = int_argument(in, 'g'), request->bytes = bytes_argument(in, 'n', 't');
  request->sendrecv = has(in, 'G');
  /* MPICH leaves the status of MPI_Isendrecv unset, so the arguments have to do. */
  if (request->receives && request->sendrecv && mpi.family != FAMILY_OPEN_MPI) {
    request->described = true;
    request->source_tag = int_argument(in, 'G');
    request->source_bytes = has(in, 'N') ? bytes_argument(in, 'N', 'T') : bytes_argument(in, 'n', 't');
    if (request->source < 0 || request->source_tag < 0) {
      MPI_WARN_ONCE(in->thread,
                    "MPI_Isendrecv does not tell whom a wildcard matched, so some messages are not matched, "
                    "or wrongly; use MPI_Isend and MPI_Irecv");
      request->receives = false;
    }
  }
  return request->sends || request->receives;
}

static void describe_collective(const struct invocation *in, struct mpi_group *group, struct mpi_request *request) {
  request->part = mpi_part_of(in, group);
  if (!request->persistent) return (void)(request->round = group->rounds++);
  /* Ranks may start persistent collectives in different orders, so each one has rounds of its own. */
  struct mpi_group own;
  mpi_define_group(in->thread, &own, handle_argument(in, 'c'), group,
                   (struct mpi_origin){.parent = group->id, .ordinal = group->children[false]++});
  request->group = own.id;
}

int mpi_record_request(struct invocation *in) {
  int code = mpi_run(in, KIND_TRANSFER);
  mpi_end(in);
  if (code) return code;
  struct mpi_group *group = group_in_use(in, group_argument(in));
  if (!group) return mpi_add_opaque_request(in), code;
  if (unlikely(mpi.family == FAMILY_STANDARD) && !PEEK(mpi.abi.finished_request) && has(in, 'c'))
    find_shared_handle(handle_argument(in, 'c'));
  struct mpi_request request = {.group = group->id, .persistent = in->function->sort == SORT_PERSISTENT};
  if (in->function->rule != RULE_NONE) describe_collective(in, group, &request);
  else if (!describe_messages(in, &request)) return mpi_add_opaque_request(in), code;
  mpi_add_request(in, &request);
  return code;
}

int mpi_record_start(struct invocation *in) {
  int code = mpi_run(in, KIND_TRANSFER), count = has(in, 'k') ? int_argument(in, 'k') : 1;
  mpi_end(in);
  for (int i = 0; i < count && !code; i++) {
    mpi_lock();
    struct mpi_request *request = mpi_find_request(mpi_handle_at(pointer_argument(in, 'Q'), i), UINT64_MAX);
    if (request) {
      request->number = count_request(request);
      request->cancelled = false;
      request->ready = 0;
    }
    mpi_unlock();
    if (request && !request->partitions) mpi_write_start(in, request), request->round++;
  }
  return code;
}

/* Returns the request with the lock held. */
static struct mpi_request *lock_argument(const struct invocation *in) {
  const void *handle = pointer_argument(in, 'Q');
  mpi_lock();
  return handle ? mpi_find_request(mpi_handle_at(handle, 0), UINT64_MAX) : NULL;
}

/* Another thread may be waiting for the request, so it is marked first. */
int mpi_record_cancel(struct invocation *in) {
  struct mpi_request *request = lock_argument(in);
  if (request) request->cancelled = true;
  mpi_unlock();
  int code = mpi_run(in, KIND_TRANSFER);
  mpi_end(in);
  return code;
}

int mpi_record_forget(struct invocation *in) {
  struct mpi_request *request = lock_argument(in);
  mpi_unlock();
  int code = mpi_run(in, KIND_TRANSFER);
  mpi_end(in);
  if (code || !request) return code;
  /* The usual way to be rid of a receive is to cancel and free it. */
  int outcome = request->cancelled && request->receives ? OUTCOME_FAILED : OUTCOME_UNSEEN;
  for (int i = 0; in->out && request->group && request->number && i <= (request->sends && request->receives); i++)
    emit_complete(in->out, in->now, request->number + i, outcome);
  mpi_lock();
  mpi_remove_request(request);
  mpi_unlock();
  return code;
}
