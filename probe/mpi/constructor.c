/* The calls that create and free communicators, windows and files. */
#include "request.h"

/* A file's handle is a pointer in either ABI. */
static mpi_handle handle_behind(const struct invocation *in, char letter, char file_letter) {
  if (has(in, file_letter)) return *(const mpi_handle *)pointer_argument(in, file_letter);
  return mpi_handle_at(pointer_argument(in, letter), 0);
}

/* Threads may create communicators of the same ranks in any order, as long as their tags differ. */
static uint32_t hash_tag(const char *tag) {
  uint64_t hash = 0;
  for (; tag && *tag; tag++) hash = hash_with(hash, (uint8_t)*tag);
  return hash >> 33;
}

/* Only the members of the new group took part, so the call is its first collective. */
static void add_meeting(const struct invocation *in, const struct mpi_group *parent, mpi_handle made) {
  struct mpi_origin origin = {.counted = true, .nested = in->nested};
  if (in->function->rule == RULE_SUBSET && parent) origin.parent = parent->id, origin.ordinal = int_argument(in, 'g');
  if (has(in, 'a')) origin.ordinal = hash_tag(pointer_argument(in, 'a'));
  if (made == mpi.abi.no_communicator) return;
  struct mpi_group group;
  mpi_define_group(in->thread, &group, made, NULL, origin);
  if (group.id) mpi_write_round(in, &group, unordered);
  mpi_keep_group(made, &group);
}

static void add_child(const struct invocation *in, struct mpi_group *parent, mpi_handle made) {
  struct mpi_origin origin = {.parent = parent->id, .nested = in->nested, .ordinal = parent->children[in->nested]++};
  struct mpi_group group;
  /* MPI_Comm_idup's result may not be asked yet, and a window or a file is no communicator. */
  if (in->function->rule == RULE_COPY) mpi_define_group(in->thread, &group, handle_argument(in, 'c'), parent, origin);
  else if (made != mpi.abi.no_communicator) mpi_define_group(in->thread, &group, made, NULL, origin);
  else return;
  mpi_keep_group(made, &group);
}

int mpi_record_create(struct invocation *in) {
  struct mpi_group *parent = group_argument(in);
  bool immediate = has(in, 'q');
  if (parent && !immediate && in->function->rule != RULE_SUBSET) waits_for(in, parent->id, -1);
  int code = mpi_run(in, immediate ? KIND_TRANSFER : KIND_COLLECTIVE);
  mpi_end(in);
  if (code) return code;
  mpi_handle made = handle_behind(in, 'o', 'O');
  if (in->function->rule == RULE_SUBSET || in->function->rule == RULE_MEETING)
    return add_meeting(in, parent, made), code;
  if (!parent && !(parent = mpi_adopt_group(in->thread, handle_argument(in, 'c')))) return code;
  add_child(in, parent, made);
  if (!parent->id || in->nested) return code;
  if (immediate)
    mpi_add_request(in, &(struct mpi_request){.group = parent->id, .part = unordered, .round = parent->rounds++});
  else mpi_write_round(in, parent, mpi_part_of(in, parent));
  return code;
}

/* The group is forgotten first: once the handle is free, another thread may get it. */
int mpi_record_destroy(struct invocation *in) {
  mpi_handle handle = in->words[0] ? handle_behind(in, 'C', 'F') : 0;
  struct mpi_group group;
  bool known = mpi_take_group(handle, &group);
  if (known) waits_for(in, group.id, -1);
  int code = mpi_run(in, KIND_COLLECTIVE);
  mpi_end(in);
  if (known && code) mpi_keep_group(handle, &group);
  else if (known && group.id) mpi_write_round(in, &group, unordered);
  return code;
}
