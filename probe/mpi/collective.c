/* What a process gives to a collective, and who needs whom. The analysis aligns clocks by the shape, so it is
 * known only where MPI forces the order, and where every member can tell that it does. An argument that MPI
 * ignores in this process may hold anything, and is never read. */
#include "invocation.h"

/* The arguments that describe blocks of data, in one of MPI's three ways. */
struct blocks {
  char count, counts, type, types;
};

static const struct blocks sent = {'n', 'v', 't', 'y'}, received = {'N', 'V', 'T', 'Y'};

struct volume {
  uint64_t bytes;
  bool any_empty;
};

static struct volume volume_of(const struct invocation *in, struct blocks blocks, int first, int count) {
  if (has(in, blocks.count)) {
    uint64_t each = count ? bytes_argument(in, blocks.count, blocks.type) : 0;
    return (struct volume){each * count, !each};
  }
  struct volume volume = {0};
  const void *counts = pointer_argument(in, blocks.counts);
  bool one_type = has(in, blocks.type);
  for (int i = first; i < first + count; i++) {
    int64_t items = in->function->large ? ((const int64_t *)counts)[i] : ((const int *)counts)[i];
    volume.bytes += one_type ? (uint64_t)items : mpi_bytes(items, mpi_handle_at(pointer_argument(in, blocks.types), i));
    volume.any_empty |= !items;
  }
  if (one_type) volume.bytes = mpi_bytes((int64_t)volume.bytes, handle_argument(in, blocks.type));
  volume.any_empty |= !volume.bytes;
  return volume;
}

static bool in_place(const struct invocation *in) { return has(in, 'b') && *word(in, 'b') == mpi.abi.in_place; }

static uint64_t own_block(const struct invocation *in, const struct mpi_group *group) {
  return in_place(in) ? volume_of(in, received, group->rank, 1).bytes : bytes_argument(in, 'n', 't');
}

static int count_neighbours(mpi_handle communicator, int rank) {
  int topology = 0, count = 0, sources, weighted;
  mpi.Topo_test(communicator, &topology);
  if (topology == mpi.abi.cartesian) return mpi.Cartdim_get(communicator, &count), 2 * count;
  if (topology == mpi.abi.graph) mpi.Graph_neighbors_count(communicator, rank, &count);
  else mpi.Dist_graph_neighbors_count(communicator, &sources, &count, &weighted);
  return count;
}

static struct mpi_part part(bool forced, enum mpi_shape shape, uint64_t bytes) {
  return (struct mpi_part){forced ? shape : SHAPE_UNKNOWN, 0, bytes};
}

static struct mpi_part rooted_part(const struct invocation *in, const struct mpi_group *group, int root) {
  bool is_root = root == (group->inter ? mpi.abi.root : group->rank), even = !has(in, 'v') && !has(in, 'V');
  if (root == mpi.abi.no_process) return part(false, 0, 0);
  uint64_t bytes;
  switch (in->function->rule) {
  case RULE_BROADCAST: return bytes = bytes_argument(in, 'n', 't'), part(bytes, SHAPE_FROM_ROOT, is_root ? bytes : 0);
  case RULE_GATHER: return bytes = root < 0 ? 0 : own_block(in, group), part(even && bytes, SHAPE_TO_ROOT, bytes);
  default:
    bytes = is_root ? volume_of(in, sent, 0, group->peers).bytes : 0;
    return part(even && (is_root ? bytes : bytes_argument(in, 'N', 'T')), SHAPE_FROM_ROOT, bytes);
  }
}

static struct mpi_part rootless_part(const struct invocation *in, const struct mpi_group *group) {
  struct volume all;
  uint64_t bytes;
  switch (in->function->rule) {
  case RULE_BARRIER: return part(true, SHAPE_ALL, 0);
  case RULE_SCAN: return bytes = own_block(in, group), part(bytes, SHAPE_PREFIX, bytes);
  case RULE_ONE_FOR_ALL:
    bytes = own_block(in, group);
    return part(has(in, 'V') ? !volume_of(in, received, 0, group->peers).any_empty : bytes, SHAPE_ALL, bytes);
  case RULE_ONE_FOR_EACH:
    all = volume_of(in, in_place(in) ? received : sent, 0, group->peers);
    return part(has(in, 'n') && !all.any_empty, SHAPE_ALL, all.bytes);
  case RULE_REDUCE_SCATTER:
    return all = volume_of(in, sent, 0, group->size), part(!all.any_empty, SHAPE_ALL, all.bytes);
  case RULE_NEIGHBOURS:
    return part(false, 0, volume_of(in, sent, 0, count_neighbours(handle_argument(in, 'c'), group->rank)).bytes);
  default: return part(false, 0, has(in, 'n') ? own_block(in, group) : 0);
  }
}

struct mpi_part mpi_part_of(const struct invocation *in, const struct mpi_group *group) {
  int root = has(in, 'r') ? int_argument(in, 'r') : 0;
  struct mpi_part found = has(in, 'r') ? rooted_part(in, group, root) : rootless_part(in, group);
  found.root = root < 0 ? 0 : root;
  if (group->inter) found.shape = SHAPE_UNKNOWN; /* Even a barrier waits only for the other side. */
  return found;
}

void mpi_write_round(const struct invocation *in, struct mpi_group *group, struct mpi_part given) {
  if (in->nested) return;
  if (in->out) emit_collective(in->out, in->now, group->id, group->rounds, given.shape, given.root, given.bytes, 0);
  group->rounds++;
}

int mpi_record_collective(struct invocation *in) {
  struct mpi_group *group = group_argument(in);
  if (group) waits_for(in, group->id, -1);
  int code = mpi_run(in, KIND_COLLECTIVE);
  mpi_end(in);
  if (in->function->rule == RULE_LOOSE && !group && !has(in, 'n')) return code; /* It may be a window. */
  if (mpi_took_place(code) && (group = group_in_use(in, group))) mpi_write_round(in, group, mpi_part_of(in, group));
  return code;
}
