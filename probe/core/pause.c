#include "pause.h"
#include "call.h"
#include "emit_gen.h"
#include "file.h"
#include "room.h"

static const uint64_t reason_mask = (1 << REASON_BITS) - 1;

uint64_t *pause_word;
static uint64_t logged; /* the latest value of the word that is in the stream */

/* Later than `word` in any case, so that each value is new. */
static uint64_t word_after(uint64_t word, uint64_t reasons) {
  return larger(monotonic_nanos(), (word >> REASON_BITS) + 1) << REASON_BITS | reasons;
}

void pause_start(uint64_t *word, bool forked) {
  uint64_t inherited = forked && pause_word ? PAUSED_BY_PROGRAM : 0,
           own = inherited ? PEEK(*pause_word) & inherited : 0;
  /* The recorder changes the room first and then the streams, which it may do meanwhile. */
  for (uint64_t wanted = UINT64_MAX; wanted != __atomic_load_n(&room->paused, __ATOMIC_SEQ_CST);) {
    wanted = PEEK(room->paused);
    __atomic_store_n(word, (wanted & reason_mask & ~inherited) | own, __ATOMIC_SEQ_CST);
  }
  logged = 0;
  pause_word = word;
}

static void log_word(struct thread *thread, uint64_t word) {
  emit_window(&thread->definitions, ticks_now(), word >> REASON_BITS, word & reason_mask, 0);
}

void pause_log(struct thread *thread) {
  uint64_t word = PEEK(*pause_word);
  if (likely(word == PEEK(logged))) return;
  uint64_t before = __atomic_exchange_n(&logged, word, __ATOMIC_RELAXED);
  const struct header *header = file_header();
  for (size_t i = 0; i < COUNT(header->earlier); i++) {
    uint64_t missed = PEEK(header->earlier[i]);
    if (missed > before && missed < word) log_word(thread, missed);
  }
  if (before != word) log_word(thread, word);
}

/* Returns the word that it replaced, or the present one if that needs no change. */
static uint64_t set_reason(uint64_t reason, bool paused) {
  for (;;) {
    uint64_t word = PEEK(*pause_word), reasons = (word & reason_mask & ~reason) | (paused ? reason : 0);
    if (reasons == (word & reason_mask) || __sync_bool_compare_and_swap(pause_word, word, word_after(word, reasons)))
      return word;
  }
}

void pause_process(bool paused) {
  image_start();
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  pause_log(thread);
  uint64_t replaced = set_reason(PAUSED_BY_PROGRAM, paused);
  if (replaced > PEEK(logged)) log_word(thread, replaced);
  pause_log(thread);
  thread_leave(thread);
}

void pause_for_room(void) {
  if (PEEK(*pause_word) & PAUSED_FOR_ROOM) return;
  /* A stream is being renewed, so no event can be written here. The oldest value makes way. */
  uint64_t *earlier = file_header()->earlier, *oldest = earlier;
  for (size_t i = 1; i < COUNT(file_header()->earlier); i++)
    if (PEEK(earlier[i]) < PEEK(*oldest)) oldest = &earlier[i];
  POKE(*oldest, set_reason(PAUSED_FOR_ROOM, true));
  __atomic_store_n(&room->starved, 1, __ATOMIC_SEQ_CST);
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
  if (is_paused(thread) || word_is_paused(word)) return NULL;
  __atomic_store_n(&thread->pause.awake_in, word, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&thread->pause.switches, __ATOMIC_SEQ_CST) % 2)
    return POKE(thread->pause.awake_in, NOT_AWAKE), NULL;
  THREAD_ENTER(thread);
  pause_log(thread);
  TELL_AREAS(thread_resume, thread);
  thread_leave(thread);
  return thread;
}
