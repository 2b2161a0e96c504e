#include "group.h"
#include "core/clock.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/system.h"
#include "session.h"

/* A definition must fit a chunk. */
enum { MOST_WORDS = MAX_CHUNK / MAX_VARINT - PAGE };

struct mpi_group mpi_world;
static struct mpi_table groups = {.entry_size = sizeof(struct mpi_group)};

struct mpi_group *mpi_find_other_group(mpi_handle handle) {
  mpi_lock();
  struct mpi_group *group = mpi_table_find(&groups, handle);
  mpi_unlock();
  return group;
}

struct mpi_group *mpi_keep_group(mpi_handle handle, const struct mpi_group *group) {
  mpi_lock();
  struct mpi_group *kept = mpi_table_find(&groups, handle);
  if (kept || (kept = mpi_table_add(&groups, handle))) {
    struct mpi_entry entry = kept->entry;
    *kept = *group;
    kept->entry = entry;
  }
  mpi_unlock();
  return kept;
}

bool mpi_take_group(mpi_handle handle, struct mpi_group *group) {
  mpi_lock();
  struct mpi_group *kept = mpi_table_find(&groups, handle);
  if (kept) *group = *kept, mpi_table_remove(&groups, &kept->entry);
  mpi_unlock();
  return kept;
}

/* One side of a communicator. */
struct side {
  struct addresses runs;
  int size;
  bool foreign; /* or unknown */
  void *memory;
  size_t memory_size;
};

static size_t make_runs(const int *ranks, int count, uint64_t *runs) {
  size_t words = 0;
  for (int first = 0, next; first < count; first = next) {
    int stride = first + 1 < count ? ranks[first + 1] - ranks[first] : 1;
    for (next = first + 1; next < count && ranks[next] - ranks[next - 1] == stride;) next++;
    runs[words++] = ranks[first];
    runs[words++] = next - first;
    runs[words++] = (int64_t)stride;
  }
  return words;
}

static struct side ask_side(mpi_handle communicator, int (*get_group)(uintptr_t, ...)) {
  struct side side = {.foreign = true};
  mpi_handle members = 0, world = 0;
  if (get_group(communicator, &members)) return side;
  mpi.Group_size(members, &side.size);
  size_t most_words = (size_t)side.size * WORDS_PER_RUN;
  side.memory_size = most_words * sizeof(uint64_t) + 2 * sizeof(int) * side.size;
  if ((side.memory = allocate_pages(side.memory_size)) && mpi_ask_for_world(&world)) {
    uint64_t *runs = side.memory;
    int *own = (int *)(runs + most_words), *in_world = own + side.size;
    for (int i = 0; i < side.size; i++) own[i] = i;
    side.foreign = mpi.Group_translate_ranks(members, side.size, own, world, in_world);
    for (int i = 0; i < side.size; i++) side.foreign |= in_world[i] < 0;
    side.runs = (struct addresses){runs, make_runs(in_world, side.size, runs)};
    mpi.Group_free((uintptr_t)&world);
  }
  mpi.Group_free((uintptr_t)&members);
  return side;
}

static uint64_t hash_side(const struct side *side) {
  uint64_t hash = 1;
  for (size_t i = 0; i < side->runs.count; i++) hash = hash_with(hash, side->runs.values[i]);
  return hash;
}

static uint64_t write_group(struct thread *thread, struct mpi_group *group, const struct side sides[2],
                            struct mpi_origin origin) {
  uint64_t before = 0, ordinal = 2 * (uint64_t)origin.ordinal + ((uint64_t)origin.nested << 33);
  if (origin.counted) {
    before = mpi_count_one(hash_with(hash_with(hash_side(&sides[0]) + hash_side(&sides[1]), origin.parent), ordinal));
    ordinal += 1 + (before << 34);
  }
  ordinal += (uint64_t)origin.channel << 34;
  group->id = definition_new_id();
  emit_group(&thread->definitions, ticks_now(), group->id, origin.parent, ordinal, sides[0].runs, sides[1].runs);
  if (group->inter || sides[0].runs.count > COUNT(group->kept)) return before;
  group->kept_words = sides[0].runs.count;
  for (size_t i = 0; i < group->kept_words; i++) group->kept[i] = sides[0].runs.values[i];
  return before;
}

uint64_t mpi_define_group(struct thread *thread, struct mpi_group *group, mpi_handle communicator,
                          const struct mpi_group *twin, struct mpi_origin origin) {
  struct side sides[2] = {0};
  int inter = false;
  uint64_t before = 0;
  *group = (struct mpi_group){0};
  mpi.Comm_rank(communicator, &group->rank);
  mpi.Comm_size(communicator, &group->size);
  mpi.Comm_test_inter(communicator, &inter);
  if (twin && twin->kept_words) sides[0].runs = (struct addresses){twin->kept, twin->kept_words};
  else sides[0] = ask_side(communicator, mpi.Comm_group);
  if (inter) sides[1] = ask_side(communicator, mpi.Comm_remote_group);
  group->inter = inter;
  group->peers = inter ? sides[1].size : group->size;
  if (sides[0].foreign || sides[1].foreign)
    MPI_WARN_ONCE(thread, "it talks to processes outside its MPI world, and those messages are timed but not matched; "
                          "start all ranks with one launcher");
  else if (sides[0].runs.count + sides[1].runs.count > MOST_WORDS)
    MPI_WARN_ONCE(thread, "a communicator's ranks are too many and too irregular to list, so its messages are timed "
                          "but not matched");
  else before = write_group(thread, group, sides, origin);
  for (int i = 0; i < 2; i++)
    if (sides[i].memory) KERNEL(munmap, sides[i].memory, sides[i].memory_size);
  return before;
}

void mpi_define_range(struct thread *thread, struct mpi_group *group, int first, int size, struct mpi_origin origin) {
  uint64_t run[WORDS_PER_RUN] = {first, size, 1};
  *group = (struct mpi_group){.rank = mpi.rank - first, .size = size, .peers = size};
  write_group(thread, group, (struct side[2]){{.runs = {run, WORDS_PER_RUN}}}, origin);
}

struct mpi_group *mpi_adopt_group(struct thread *thread, mpi_handle communicator) {
  struct mpi_group group;
  if (mpi_define_group(thread, &group, communicator, NULL, (struct mpi_origin){.counted = true, .ordinal = UINT32_MAX}))
    MPI_WARN_ONCE(thread, "it has several communicators with the same ranks from functions outside the MPI standard, "
                          "and their messages may be matched wrongly");
  return mpi_keep_group(communicator, &group);
}
