/* Blocking sends, receives and probes. A matched probe counts as the receive, as that is where MPI matches. */
#include "invocation.h"
#include "status.h"

/* The usual end of a plain send or receive. */
static ALWAYS_INLINE bool ends_as_before(struct invocation *in, int destination, int source) {
  bool sends = destination != mpi.abi.no_process, receives = source != mpi.abi.no_process;
  if (unlikely(sends == receives || !in->call.thread || !in->call.object_id || in->call.in_poll || has(in, 'l') ||
               in->function->rule == RULE_PEEKS || counters_wanted(EDGE_MPI)))
    return false;
  if (sends)
    return call_close_as_before(in->thread, in->now, true,
                                (struct message){bytes_argument(in, 'n', 't'), destination, int_argument(in, 'g')});
  struct mpi_envelope got = mpi_status_envelope(pointer_argument(in, 'u'));
  return call_close_as_before(in->thread, in->now, false, (struct message){got.bytes, got.source, got.tag});
}

int mpi_record_point(struct invocation *in) {
  struct mpi_group *group = mpi_find_group(handle_argument(in, 'c'));
  bool sends = has(in, 'd'), receives = has(in, 's');
  int destination = sends ? int_argument(in, 'd') : mpi.abi.no_process;
  int source = receives ? int_argument(in, 's') : mpi.abi.no_process;
  union mpi_status own_status;
  if (receives && *word(in, 'u') == mpi.abi.ignored_status) *word(in, 'u') = (uintptr_t)&own_status;
  if (likely(group)) waits_for(in, group->id, source != mpi.abi.no_process ? source : destination);

  int code = mpi_run_inline(in, KIND_MESSAGE);
  if (likely(!code && ends_as_before(in, destination, source))) return code;
  if (!mpi_end_by_flag(in, code) || !in->out || !mpi_took_place(code)) return code;
  /* Another thread may have freed the group meanwhile. */
  uint32_t id = in->call.object_id;
  if (unlikely(!group) && (group = group_in_use(in, NULL))) id = group->id;
  if (!id) return code;
  if (destination != mpi.abi.no_process)
    emit_send(in->out, in->now, id, destination, int_argument(in, 'g'), bytes_argument(in, 'n', 't'), 0);
  if (source == mpi.abi.no_process) return code;
  struct mpi_envelope got = mpi_status_envelope(pointer_argument(in, 'u'));
  if (in->function->rule == RULE_PEEKS) emit_peek(in->out, in->now, id, got.source, got.tag);
  else emit_receive(in->out, in->now, id, got.source, got.tag, got.bytes, 0);
  return code;
}
