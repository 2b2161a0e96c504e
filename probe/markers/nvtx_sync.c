/* NVTX's SYNC module tells of locks that the program makes itself. Each becomes a mutex, whose address is that of
 * the probe's record. The program does not say whether the lock was free, so entrants count themselves. */
#include "core/held.h"
#include "core/real.h"
#include "core/team.h"
#include "label.h"
#include "nvtx.h"

struct user_lock {
  const struct nvtx_string *name;
  uint32_t entrants, arrivals; /* those that hold or want it; all that ever came */
  pid_t holder;
  struct user_lock *spare; /* the next of those that were destroyed */
};

struct sync_attributes {
  uint16_t version, size;
  int32_t message_type;
  const void *message;
};

/* The thread's open request. */
static THREAD_LOCAL struct {
  struct user_lock *lock;
  uint32_t arrival;
  bool waiting, crowded;
} attempt;

/* A record passes only to a lock of the same name, as an address has one name in the trace. */
struct spares {
  struct lasting lasting;
  struct user_lock *first;
  bool in_use;
};

/* Returns NULL rather than wait for another thread. */
static struct spares *borrow_spares(const struct nvtx_string *name) {
  struct spares *spares = lasting_record(lasting_hash('l', (uintptr_t)name), sizeof *spares);
  return spares && !__atomic_exchange_n(&spares->in_use, true, __ATOMIC_ACQUIRE) ? spares : NULL;
}

static void return_spares(struct spares *spares) { __atomic_store_n(&spares->in_use, false, __ATOMIC_RELEASE); }

static struct user_lock *create_lock(void *domain, const struct sync_attributes *given) {
  (void)domain;
  bool named = given && given->size >= sizeof *given;
  const struct nvtx_string *name =
      named ? nvtx_register("", (struct nvtx_message){given->message_type, given->message}) : NULL;
  struct spares *spares = borrow_spares(name);
  struct user_lock *lock = spares ? spares->first : NULL;
  if (lock) spares->first = lock->spare;
  if (spares) return_spares(spares);
  if (lock || (lock = lasting_allocate(sizeof *lock))) *lock = (struct user_lock){.name = name};
  return lock;
}

static void destroy_lock(struct user_lock *lock) {
  struct spares *spares = lock ? borrow_spares(lock->name) : NULL;
  if (!spares) return;
  lock->spare = spares->first;
  spares->first = lock;
  return_spares(spares);
}

static void name_lock(const struct user_lock *lock) {
  uint64_t hash = hash_with(definition_hash('l'), (uintptr_t)lock);
  if (!lock->name || !lock->name->text.size || definition_find(hash)) return;
  DEFINE_LABEL(object_label, define_object(thread, lock, false), label_text(thread, lock->name->text));
  definition_remember(hash, 1);
}

/* Being preempted on the way to a free lock does not make a wait, and nor does a try that fails at once. */
static void end_attempt(struct thread *thread, int code) {
  struct user_lock *lock = attempt.lock;
  attempt.lock = NULL;
  if (!attempt.waiting || !thread->call.open || thread->call.frame != UNFRAMED) return;
  bool rivals = attempt.crowded || PEEK(lock->arrivals) != attempt.arrival;
  if (rivals) name_lock(lock);
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  bool waited = (rivals || code) && now - thread->status->ticks > microseconds(1) / BRIEF_PER_MICROSECOND;
  if (waited || thread->call.written) call_write_end(thread, now, code, 0), thread->voluntary_switches = -1;
  thread->status->kind = 0;
  thread->call.open = false;
  thread_leave(thread);
}

static void acquire_failed(struct user_lock *lock) {
  struct thread *thread = followed_thread();
  if (!thread || !lock || attempt.lock != lock) return;
  end_attempt(thread, ETIMEDOUT);
  __atomic_sub_fetch(&lock->entrants, 1, __ATOMIC_RELEASE);
}

static void acquire_start(struct user_lock *lock) {
  struct thread *thread = followed_thread();
  if (!thread || !lock) return;
  acquire_failed(attempt.lock);
  attempt.waiting = wait_open(thread, KIND_MUTEX, lock, team_stack_here(thread, SITE, ticks_now()));
  if (attempt.waiting) thread->status->holder = PEEK(lock->holder);
  attempt.lock = lock;
  attempt.arrival = __atomic_add_fetch(&lock->arrivals, 1, __ATOMIC_RELAXED);
  attempt.crowded = __atomic_add_fetch(&lock->entrants, 1, __ATOMIC_SEQ_CST) > 1;
  if (attempt.crowded) name_lock(lock); /* in case the wait never ends */
}

static void acquire_success(struct user_lock *lock) {
  struct thread *thread = followed_thread();
  if (!thread || !lock) return;
  if (attempt.lock == lock) end_attempt(thread, 0);
  else __atomic_add_fetch(&lock->entrants, 1, __ATOMIC_SEQ_CST);
  POKE(lock->holder, thread->tid);
  held_add(thread->status, lock);
}

static void releasing_lock(struct user_lock *lock) {
  struct thread *thread = followed_thread();
  if (!thread || !lock || !PEEK(lock->entrants)) return;
  held_remove(thread->status, lock);
  POKE(lock->holder, 0);
  if (__atomic_sub_fetch(&lock->entrants, 1, __ATOMIC_SEQ_CST))
    record_release(thread, &(struct release){SITE, lock, false, 1, release_begin(thread)});
}

void *const nvtx_sync_functions[NVTX_SYNC_FUNCTIONS] = {[1] = create_lock, destroy_lock,    acquire_start,
                                                        acquire_failed,    acquire_success, releasing_lock};
