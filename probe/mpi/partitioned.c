/* Partitioned messages. Each round of one is recorded as a single message, whose send begins with the call that marks
 * its last partition ready.
 *
 * MPI pairs a send with a receive once, in the order in which both were initialised, and never with a plain one. So
 * they travel in groups of their own: the first request with a given peer and tag in channel 1 of its communicator,
 * the second in channel 2, and so on. */
#include "request.h"

struct channel {
  struct mpi_entry entry;
  uint32_t group;
};

static struct mpi_table channels = {.entry_size = sizeof(struct channel)};

/* Returns the id of the channel's group. Threads that race here define the same group twice, which does no harm. */
static uint32_t channel_group(const struct invocation *in, const struct mpi_group *parent, uint32_t number) {
  uint64_t key = (uint64_t)parent->id << 32 | number;
  mpi_lock();
  struct channel *channel = mpi_table_find(&channels, key);
  mpi_unlock();
  if (channel) return channel->group;
  struct mpi_group group;
  mpi_define_group(in->thread, &group, handle_argument(in, 'c'), parent,
                   (struct mpi_origin){.parent = parent->id, .channel = number});
  mpi_lock();
  if ((channel = mpi_table_add(&channels, key))) channel->group = group.id;
  mpi_unlock();
  return group.id;
}

int mpi_record_partitioned(struct invocation *in) {
  int code = mpi_run(in, KIND_TRANSFER);
  mpi_end(in);
  if (code) return code;
  struct mpi_group *parent = group_in_use(in, group_argument(in));
  bool sends = has(in, 'd');
  int peer = int_argument(in, sends ? 'd' : 's'), tag = int_argument(in, 'g'), partitions = int_argument(in, 'p');
  struct mpi_request request = {.persistent = true};
  if (parent && peer >= 0) {
    uint64_t envelope = hash_with(hash_with(hash_with(sends, parent->id), peer), tag);
    request.group = channel_group(in, parent, mpi_count_one(envelope) + 1);
    request.sends = sends;
    request.receives = request.described = !sends;
    request.partitions = sends ? partitions : 0;
    request.destination = request.source = peer;
    request.tag = request.source_tag = tag;
    request.bytes = request.source_bytes = partitions * mpi_bytes((int64_t)*word(in, 'n'), handle_argument(in, 't'));
  }
  mpi_add_request(in, &request);
  return code;
}

static int partitions_in_call(const struct invocation *in) {
  if (has(in, 'j')) return (int)((int64_t)int_argument(in, 'J') - int_argument(in, 'j') + 1);
  return has(in, 'p') ? int_argument(in, 'p') : 1;
}

/* Counts partitions as ready, and returns the request as it is then, or an empty one. */
static struct mpi_request mark_ready(const struct invocation *in, int64_t count) {
  mpi_lock();
  struct mpi_request *kept = mpi_find_request(handle_argument(in, 'q'), UINT64_MAX), request = {0};
  if (kept) kept->ready += count;
  if (kept) request = *kept;
  mpi_unlock();
  return request;
}

/* They are counted before the call, since after it another thread may have ended the request and started it again. */
int mpi_record_ready(struct invocation *in) {
  int64_t count = partitions_in_call(in);
  struct mpi_request request = mark_ready(in, count);
  int code = mpi_run(in, KIND_TRANSFER);
  mpi_end(in);
  if (code) mark_ready(in, -count);
  else if (count && request.number && request.partitions && request.ready == request.partitions)
    mpi_write_start(in, &request);
  return code;
}

/* One partition's arrival is no event, as the sender may divide the message differently. The call only names its peer.
 */
int mpi_record_arrived(struct invocation *in) {
  mpi_lock();
  const struct mpi_request *request = mpi_find_request(handle_argument(in, 'q'), UINT64_MAX);
  if (request && request->receives) waits_for(in, request->group, request->source);
  mpi_unlock();
  int code = mpi_run(in, KIND_MESSAGE);
  mpi_end_by_flag(in, code);
  return code;
}
