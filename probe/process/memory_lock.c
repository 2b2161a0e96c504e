/* mlockall locks the program's memory and leaves the probe's out. Otherwise the probe's and the trace would use up
 * `ulimit -l`, and the whole trace would stay resident. */
#include "memory_lock.h"
#include "core/altstack.h"
#include "core/maps.h"
#include "core/real.h"
#include "core/system.h"
#include "core/thread.h"

enum { LOCK_ALL_ON_FAULT = 4, LOCK_ON_FAULT = 1 };

struct range wrap_table_pages;

#ifdef HOLDUP_STATIC
/* Its code and data are the program's, traced or not. */
static struct range probe_library(void) { return (struct range){0}; }
#else
extern HIDDEN const char __ehdr_start[], _end[]; // NOLINT(bugprone-reserved-identifier): the linker names them
static struct range probe_library(void) { return (struct range){(uintptr_t)__ehdr_start, page_above((uintptr_t)_end)}; }
#endif

/* The part of `own` that lies within a range, if that starts below `first`; otherwise `first`. */
static struct range lower_of(struct range first, struct range own, struct range within) {
  if (own.high <= within.low || own.low >= first.low) return first;
  return (struct range){larger(own.low, within.low), smaller(own.high, within.high)};
}

/* The lowest part of `within` that is the probe's. If there is none, it is empty and lies at the end. Allocations of
 * a few pages are not kept track of. */
static struct range first_of_probe(struct range within) {
  struct range first = lower_of((struct range){within.high, within.high}, probe_library(), within);
  first = lower_of(first, wrap_table_pages, within);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    struct range own = {(uintptr_t)thread - SIGNAL_STACK_SIZE, page_above((uintptr_t)(thread + 1))};
    first = lower_of(first, own, within);
  }
  return first;
}

struct pass {
  enum { MEASURE, LOCK_PROGRAM, UNLOCK_PROBE } job;
  bool on_fault;
  uint64_t program_size;
};

static void take_range(struct pass *pass, uintptr_t low, uintptr_t high, bool is_probes) {
  if (low == high) return;
  if (is_probes) {
    if (pass->job == UNLOCK_PROBE) KERNEL(munlock, low, high - low);
    return;
  }
  pass->program_size += high - low;
  /* As with mlockall, it is no error that some pages cannot be faulted in. */
  if (pass->job == LOCK_PROGRAM && pass->on_fault)
    KERNEL_(SYSTEM_CALL_MLOCK2, low, high - low, LOCK_ON_FAULT, 0, 0, 0, 0);
  else if (pass->job == LOCK_PROGRAM) KERNEL(mlock, low, high - low);
}

static bool take_mapping(const struct mapping *mapping, void *pass) {
  if ((intptr_t)mapping->low < 0) return false; /* the kernel's vsyscall page */
  for (struct range rest = {mapping->low, mapping->high}; rest.low < rest.high;) {
    struct range own = mapping->is_stream ? rest : first_of_probe(rest);
    take_range(pass, rest.low, own.low, false);
    take_range(pass, own.low, own.high, true);
    rest.low = own.high;
  }
  return true;
}

/* Returns the size of the program's own mappings. */
static uint64_t run_pass(struct pass pass) {
  char buffer[1024];
  maps_visit(buffer, sizeof buffer, take_mapping, &pass);
  return pass.program_size;
}

/* The kernel refuses MCL_CURRENT if the whole address space is above the limit, though the program's part may fit. */
static bool lock_program_alone(int flags) {
  uint64_t size = run_pass((struct pass){.job = MEASURE});
  if (!size || size > limit_of(RLIMIT_MEMLOCK)) return false;
  run_pass((struct pass){.job = LOCK_PROGRAM, .on_fault = flags & LOCK_ALL_ON_FAULT});
  return !(flags & MCL_FUTURE) || !KERNEL(mlockall, flags & ~MCL_CURRENT);
}

EXPORT int mlockall(int flags) {
  if (!image.directory || image.filtered) return REAL(mlockall)(flags);
  int saved_errno = errno;
  if (flags & MCL_FUTURE) POKE(new_memory_is_locked, true);
  if (!REAL(mlockall)(flags)) return run_pass((struct pass){.job = UNLOCK_PROBE}), 0;
  if (errno != ENOMEM || !lock_program_alone(flags)) return -1;
  errno = saved_errno;
  return 0;
}
