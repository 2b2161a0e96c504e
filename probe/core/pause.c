#include "pause.h"
#include "call.h"
#include "emit_gen.h"
#include "settings.h"

static const uint64_t reason_mask = (1 << REASON_BITS) - 1;

uint64_t *pause_word;
static uint64_t logged; /* the latest value of the word that is in the stream */

/* Later than `word` in any case, so that each value is new. */
static uint64_t word_after(uint64_t word, uint64_t reasons) {
  return larger(monotonic_nanos(), (word >> REASON_BITS) + 1) << REASON_BITS | reasons;
}

void pause_start(uint64_t *word, bool forked) {
  *word = (forked && pause_word ? PEEK(*pause_word) : setting_number("paused=", 0)) & reason_mask;
  logged = 0;
  pause_word = word;
}

void pause_log(struct thread *thread) {
  uint64_t word = PEEK(*pause_word);
  if (likely(word == PEEK(logged)) || __atomic_exchange_n(&logged, word, __ATOMIC_RELAXED) == word) return;
  emit_window(&thread->definitions, ticks_now(), word >> REASON_BITS, word & reason_mask, 0);
}

void pause_process(bool paused) {
  image_start();
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  for (;;) {
    uint64_t word = PEEK(*pause_word), others = word & reason_mask & ~(uint64_t)PAUSED_BY_PROGRAM;
    pause_log(thread);
    if (!(word & PAUSED_BY_PROGRAM) == !paused) break;
    __sync_bool_compare_and_swap(pause_word, word, word_after(word, others | (paused ? PAUSED_BY_PROGRAM : 0)));
  }
  thread_leave(thread);
}

static struct thread *thread_with(pid_t tid) {
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    if (PEEK(thread->tid) == tid && thread->status && PEEK(thread->status->thread)) return thread;
  return NULL;
}

bool pause_thread(pid_t tid, bool paused) {
  image_start();
  struct thread *caller = followed_thread(), *thread = caller && tid ? thread_with(tid) : caller;
  if (!thread) return false;
  THREAD_ENTER(caller);
  uint32_t switches = PEEK(thread->pause.switches);
  if (switches % 2 != paused && __sync_bool_compare_and_swap(&thread->pause.switches, switches, switches + 1)) {
    __atomic_store_n(&thread->pause.awake_in, NOT_AWAKE, __ATOMIC_SEQ_CST);
    emit_window(&caller->definitions, ticks_now(), monotonic_nanos(), paused ? PAUSED_BY_PROGRAM : 0, thread->id);
  }
  thread_leave(caller);
  return true;
}

struct thread *pause_wake(struct thread *thread) {
  uint64_t word = PEEK(*pause_word);
  if (word_is_paused(word)) return NULL;
  __atomic_store_n(&thread->pause.awake_in, word, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&thread->pause.switches, __ATOMIC_SEQ_CST) % 2)
    return POKE(thread->pause.awake_in, NOT_AWAKE), NULL;
  THREAD_ENTER(thread);
  pause_log(thread);
  TELL_AREAS(thread_resume, thread);
  thread_leave(thread);
  return thread;
}
