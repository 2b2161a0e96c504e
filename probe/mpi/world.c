/* A process becomes a rank when it first starts MPI, by MPI_Init or by a session, and stops being one when it has
 * ended all of those. It may start again later, as the same rank. */
#include "core/system.h"
#include "invocation.h"
#include "job.h"
#include "session.h"

enum { JOB_SIZE = 256, VERSION_SIZE = 4 * PAGE, LONGEST_VERSION = 80 };

/* The ordinals of the groups that every rank has beside its world. */
enum { SELF_ORDINAL = 1, SESSIONS_ORDINAL = 2 };

static bool recognised, unknown;

/* The whole world again. Its collectives are the ends of each rank's last session. */
static struct mpi_group session_ends;

/* Its first line, up to a comma. */
static struct text library_version(void) {
  static char version[VERSION_SIZE];
  int size = 0;
  mpi.Get_library_version((uintptr_t)version, &size);
  for (size = 0; size < LONGEST_VERSION && version[size] && version[size] != '\n' && version[size] != ','; size++)
    if (version[size] == '\t') version[size] = ' ';
  return (struct text){version, size};
}

static void become_rank(struct thread *thread, bool spawned) {
  static char job[JOB_SIZE];
  struct builder out = builder_on(job, sizeof job);
  int size = 0;
  mpi_handle world = 0;
  if (mpi_has_session(WORLD_MODEL)) {
    mpi.Comm_rank(mpi.abi.world, &mpi.rank);
    mpi.Comm_size(mpi.abi.world, &size);
  } else if (mpi_ask_for_world(&world)) {
    mpi.Group_rank(world, &mpi.rank);
    mpi.Group_size(world, &size);
    mpi.Group_free((uintptr_t)&world);
  }
  if (mpi.rank < 0) return;
  mpi_append_job(&out);
  if (spawned) append(&out, "/spawned");
  emit_rank(&thread->definitions, ticks_now(), mpi.rank, size, text_of(job), library_version());
  mpi_define_range(thread, &mpi_world, 0, size, (struct mpi_origin){0});
  mpi_find_progress_offset();
}

/* Takes note of what MPI_Init has made. */
static void start_world_model(struct thread *thread) {
  int level = mpi.abi.thread_multiple;
  mpi_handle parent = mpi.abi.no_communicator;
  mpi.Query_thread((uintptr_t)&level);
  mpi.concurrent |= level == mpi.abi.thread_multiple;
  mpi.Comm_get_parent((uintptr_t)&parent);
  mpi_add_session(WORLD_MODEL);
  if (mpi.rank < 0) become_rank(thread, parent != mpi.abi.no_communicator);
  struct mpi_group self;
  mpi_define_range(thread, &self, mpi.rank, 1, (struct mpi_origin){.ordinal = SELF_ORDINAL});
  mpi_keep_group(mpi.abi.self, &self);
  if (parent != mpi.abi.no_communicator) mpi_adopt_group(thread, parent);
}

static bool recognise(const struct invocation *in) {
  if (recognised || (recognised = mpi_recognise(in->real))) return true;
  unknown = true;
  MPI_WARN_ONCE(in->thread,
                "its MPI library is neither Open MPI nor of the MPICH family, and lacks the standard ABI, so "
                "MPI calls look like work; unless the library is a serial stand-in, run it with one of those");
  return false;
}

static bool is_running(void) {
  int started = false, finished = true;
  return !mpi.Initialized((uintptr_t)&started) && started && !mpi.Finalized((uintptr_t)&finished) && !finished;
}

static bool claim_start(void) { return __sync_bool_compare_and_swap(&mpi.phase, PHASE_BEFORE, PHASE_STARTING); }

/* Sets the phase after a start or an end. */
static void settle_phase(void) {
  mpi_lock();
  enum mpi_phase phase = mpi_count_sessions() ? PHASE_RUNNING : PHASE_OVER;
  __atomic_store_n(&mpi.phase, mpi.rank < 0 ? PHASE_BEFORE : phase, __ATOMIC_RELEASE);
  mpi_unlock();
}

/* Readers must see a rank start and finish, even in a pause. */
static int run_edge(struct invocation *in, enum wait_kind kind) {
  int code = mpi_run(in, kind);
  if (in->call.thread) call_write_begin(in->thread);
  mpi_end(in);
  return code;
}

/* Notes what a call that starts MPI has done. */
static void add_session(const struct invocation *in, int code) {
  if (!has(in, 'o')) {
    if (is_running() && !mpi_has_session(WORLD_MODEL)) start_world_model(in->thread);
  } else if (!code) {
    mpi_add_session(mpi_handle_at(pointer_argument(in, 'o'), 0));
  }
}

/* A rank's time begins at its first start. So a later one is an ordinary call, and MPI_Init a collective. */
static int start_again(struct invocation *in) {
  bool collective = !has(in, 'o');
  if (collective) waits_for(in, mpi_world.id, -1);
  int code = mpi_run(in, collective ? KIND_COLLECTIVE : KIND_TRANSFER);
  mpi_end(in);
  if (collective && !code) mpi_write_round(in, &mpi_world, unordered);
  add_session(in, code);
  settle_phase();
  return code;
}

int mpi_record_init(struct invocation *in) {
  if (has(in, 'o')) mpi.concurrent = true; /* A session has its own thread level. */
  if (PEEK(mpi.phase) > PHASE_STARTING) return start_again(in);
  bool first = claim_start(); /* Threads may start sessions at the same time. */
  bool recorded = first && recognise(in);
  if (recorded) mpi_before_first_start();
  int code = recorded ? run_edge(in, KIND_INIT) : mpi_forward(in);
  if (recognised) add_session(in, code);
  if (first && recognised && mpi.rank < 0) become_rank(in->thread, false);
  if (first || PEEK(mpi.phase) == PHASE_OVER) settle_phase();
  return code;
}

void mpi_catch_up(struct invocation *in) {
  if (unknown || !claim_start()) return;
  if (recognise(in) && is_running()) start_world_model(in->thread);
  settle_phase();
}

int mpi_record_finalize(struct invocation *in) {
  bool alone = mpi_count_sessions() == 1; /* Otherwise the library goes on, and need not wait for anyone. */
  waits_for(in, mpi_world.id, -1);
  int code = run_edge(in, KIND_FINALIZE);
  if (code) return code;
  mpi_write_round(in, &mpi_world, alone ? (struct mpi_part){.shape = SHAPE_ALL} : unordered);
  mpi_remove_session(WORLD_MODEL);
  settle_phase();
  return code;
}

int mpi_record_session_end(struct invocation *in) {
  mpi_handle session = pointer_argument(in, 'C') ? mpi_handle_at(pointer_argument(in, 'C'), 0) : WORLD_MODEL;
  if (session == WORLD_MODEL || !mpi_has_session(session)) return mpi_forward(in);
  /* It is forgotten first, so that no other thread asks it anything meanwhile. */
  mpi_remove_session(session);
  bool last = !mpi_count_sessions();
  if (last && !session_ends.id)
    mpi_define_range(in->thread, &session_ends, 0, mpi_world.size, (struct mpi_origin){.ordinal = SESSIONS_ORDINAL});
  if (last) waits_for(in, session_ends.id, -1);
  int code = run_edge(in, last ? KIND_FINALIZE : KIND_TRANSFER);
  if (code) mpi_add_session(session);
  else if (last) mpi_write_round(in, &session_ends, unordered);
  settle_phase();
  return code;
}

static void start_image(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked) return;
  if (mpi.phase == PHASE_BEFORE && recognised) mpi_forget_names();
  if (mpi.phase != PHASE_BEFORE) mpi.phase = PHASE_OVER, mpi.rank = -1;
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  (void)ticks;
  if (state) state->outermost = NULL;
}

/* The calls of a program that has MPI linked in from an archive never reach the probe. */
static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)ticks;
  if (!exiting || unknown || PEEK(mpi.phase) != PHASE_BEFORE) return;
  int (*initialised)(int *) = find_symbol(loaded_objects(), "PMPI_Initialized", NULL), started = false;
#ifdef HOLDUP_STATIC
  initialised = LINKED_OR_NULL(PMPI_Initialized);
#endif
  if (initialised && !initialised(&started) && started)
    mpi_warn(thread, "its MPI calls bypass the probe, so they look like work; link it to the shared MPI library, "
                     "and call that directly");
}

AREA(.image_start = start_image, .thread_start = start_thread, .thread_end = end_thread);
