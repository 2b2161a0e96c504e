/* System V semaphores. One that a thread posts after it has taken it is a lock, with holders. */
#include "io/words.h"
#include "use.h"
#include <sys/sem.h>

enum { MOST_OPERATIONS = 32 };

/* A wait for zero is ended by a decrement, as a wait for space is by a read. */
static struct channel semaphore_of(int set, const struct sembuf *operation, bool for_zero) {
  return (struct channel){channel_key(SYSTEM_V_SEMAPHORE, set, operation->sem_num) | (for_zero ? FOR_SPACE : 0), set};
}

/* Records the releases among some operations, and returns the first that may wait, or NULL. */
static const struct sembuf *look_through(const struct releaser *by, int set, const struct sembuf *operations,
                                         size_t count) {
  const struct sembuf *waits = NULL;
  for (const struct sembuf *operation = operations; operation < operations + count; operation++) {
    struct channel released = semaphore_of(set, operation, operation->sem_op < 0);
    if (operation->sem_op) release_if_awaited(by, released, operation->sem_op == 1 ? WAKES_ONE : WAKES_ALL);
    if (operation->sem_op == 1 && released.key == by->thread->channels.semaphore_taken)
      by->thread->channels.semaphore_lock = released.key;
    if (!waits && operation->sem_op <= 0 && !(operation->sem_flg & IPC_NOWAIT)) waits = operation;
  }
  return waits;
}

static long operate(WORDS, word_function real, bool timed, const void *site) {
  struct releaser by = {followed_thread(), NULL, site};
  const struct sembuf *operations = (const void *)b, *waits = NULL;
  size_t count = smaller(c, MOST_OPERATIONS);
  if (by.thread && can_inspect(by.thread, operations, count * sizeof *operations))
    waits = look_through(&by, (int)a, operations, count);
  if (!waits) return real(PASS);
  struct channel semaphore = semaphore_of((int)a, waits, !waits->sem_op);
  bool is_lock =
      waits->sem_op == -1 && (waits->sem_flg & SEM_UNDO || semaphore.key == by.thread->channels.semaphore_lock);
  by.thread->channels.semaphore_taken = semaphore.key;
  struct blocking blocking;
  struct call call = {is_lock ? KIND_SYSV_LOCK : KIND_SEMAPHORE, site, .timed = timed,
                      .object_id = channel_object(by.thread, semaphore)};
  blocking_begin_wait(&blocking, &call, semaphore.key);
  long result = UNINTERRUPTED(&blocking.call, real(PASS));
  blocking_end(&blocking, !(int)result ? 0 : errno == EAGAIN ? ETIMEDOUT : errno);
  return result;
}

WORD_WRAPPER(semop) { return operate(PASS, REAL_AS(word_function, semop, NULL), false, SITE); }
WORD_WRAPPER(semtimedop) { return operate(PASS, REAL_AS(word_function, semtimedop, NULL), d, SITE); }
