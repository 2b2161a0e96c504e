/* A process becomes a rank, and stops being one. */
#include "core/system.h"
#include "invocation.h"
#include <unistd.h>

enum { JOB_SIZE = 256, VERSION_SIZE = 4 * PAGE, LONGEST_VERSION = 80 };

/* The first that is set names the job, together with the one beside it. */
static const char job_variables[][2][32] = {
    {"PMIX_NAMESPACE="}, {"OMPI_MCA_ess_base_jobid="},        {"PALS_APID="}, {"ALPS_APP_ID="},
    {"FLUX_JOB_ID="},    {"SLURM_JOB_ID=", "SLURM_STEP_ID="}, {"PMI_JOBID="},
};

static bool recognised, unknown;

static const char *variable(const char *key) {
  for (char **entry = environ; *key && entry && *entry; entry++)
    if (after_prefix(*entry, key)) return after_prefix(*entry, key);
  return NULL;
}

static void append_job(struct builder *job) {
  for (size_t i = 0; i < COUNT(job_variables); i++) {
    const char *first = variable(job_variables[i][0]), *second = variable(job_variables[i][1]);
    if (!first) continue;
    append(job, first);
    if (second) append(job, "."), append(job, second);
    return;
  }
}

/* Its first line, up to a comma. */
static struct text library_version(void) {
  static char version[VERSION_SIZE];
  int size = 0;
  mpi.Get_library_version((uintptr_t)version, &size);
  for (size = 0; size < LONGEST_VERSION && version[size] && version[size] != '\n' && version[size] != ','; size++)
    if (version[size] == '\t') version[size] = ' ';
  return (struct text){version, size};
}

static void become_rank(struct thread *thread) {
  static char job[JOB_SIZE];
  struct builder out = builder_on(job, sizeof job);
  int level = MPI_THREAD_MULTIPLE, size = 0;
  mpi_handle parent = mpi.abi.no_communicator;
  mpi.Query_thread((uintptr_t)&level);
  mpi.concurrent |= level == MPI_THREAD_MULTIPLE;
  mpi.Comm_rank(mpi.abi.world, &mpi.rank);
  mpi.Comm_size(mpi.abi.world, &size);
  mpi.Comm_get_parent((uintptr_t)&parent);
  append_job(&out);
  if (parent != mpi.abi.no_communicator) append(&out, "/spawned");
  emit_rank(&thread->definitions, ticks_now(), mpi.rank, size, text_of(job), library_version());

  struct mpi_group group = {.kept_words = WORDS_PER_RUN, .kept = {0, size, 1}};
  mpi_define_group(thread, &mpi_world, mpi.abi.world, &group, (struct mpi_origin){0});
  mpi_define_group(thread, &group, mpi.abi.self,
                   &(struct mpi_group){.kept_words = WORDS_PER_RUN, .kept = {mpi.rank, 1, 1}},
                   (struct mpi_origin){.ordinal = 1});
  mpi_keep_group(mpi.abi.self, &group);
  if (parent != mpi.abi.no_communicator) mpi_adopt_group(thread, parent);
  mpi_hide_absent_functions();
}

static bool recognise(const struct invocation *in) {
  if (recognised || (recognised = mpi_recognise(in->real))) return true;
  unknown = true;
  MPI_WARN_ONCE(in->thread, "its MPI library is neither Open MPI nor of the MPICH family, so MPI calls look like work; "
                            "unless the library is a serial stand-in, run it with one of those");
  return false;
}

static bool is_running(void) {
  int started = false, finished = true;
  return !mpi.Initialized((uintptr_t)&started) && started && !mpi.Finalized((uintptr_t)&finished) && !finished;
}

static bool claim_start(void) { return __sync_bool_compare_and_swap(&mpi.phase, PHASE_BEFORE, PHASE_STARTING); }

static void finish_start(const struct invocation *in) {
  bool running = recognised && is_running();
  if (running) become_rank(in->thread);
  __atomic_store_n(&mpi.phase, running ? PHASE_RUNNING : PHASE_BEFORE, __ATOMIC_RELEASE);
}

/* Readers must see a rank start and finish, even in a pause. */
static int run_edge(struct invocation *in, enum wait_kind kind) {
  int code = mpi_run(in, kind);
  if (in->call.thread) call_write_begin(in->thread);
  mpi_end(in);
  return code;
}

int mpi_record_init(struct invocation *in) {
  if (!claim_start()) return mpi_forward(in);
  int code = recognise(in) ? run_edge(in, KIND_INIT) : mpi_forward(in);
  finish_start(in);
  return code;
}

void mpi_catch_up(struct invocation *in) {
  if (unknown || !claim_start()) return;
  recognise(in);
  finish_start(in);
}

int mpi_record_session(struct invocation *in) {
  if (PEEK(mpi.phase) != PHASE_RUNNING)
    MPI_WARN_ONCE(in->thread,
                  "it starts MPI by a session, and MPI calls look like work until MPI_Init; call that first");
  mpi.concurrent = true; /* A session has its own thread level. */
  return mpi_forward(in);
}

int mpi_record_finalize(struct invocation *in) {
  waits_for(in, mpi_world.id, -1);
  int code = run_edge(in, KIND_FINALIZE);
  if (code) return code;
  mpi_write_round(in, &mpi_world, (struct mpi_part){.shape = SHAPE_ALL});
  POKE(mpi.phase, PHASE_OVER);
  return code;
}

static void start_image(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked) return mpi_hide_absent_functions();
  if (mpi.phase == PHASE_BEFORE && recognised) mpi_forget_names();
  if (mpi.phase != PHASE_BEFORE) mpi.phase = PHASE_OVER, mpi.rank = -1;
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  struct mpi_thread *state = thread->area_states[AREA_MPI];
  (void)ticks;
  if (state) state->outermost = NULL;
}

/* Bindings that take each function from the library by dlsym, as Julia's do, never reach the probe. */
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
