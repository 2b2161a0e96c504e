/* The probe's state for one thread. It is never freed, only reused by a later thread. The thread's signal stack lies
 * just below it. */
#pragma once
#include "area.h"
#include "channel/state.h"
#include "image.h"
#include "pause.h"
#include "put_off.h"
#include "sample_detail.h"
#include "stream.h"

enum { MAX_DEPTH = 256, MEMO_COUNT = 16, MEMO_DEPTH = 40, TASK_COUNTERS = 64 };

/* An unwound stack with the places of its return addresses: while they hold, the stack is the same. */
struct memo {
  uint32_t stack, count;
  uint64_t python_key; /* if set, Python's frames decide which stack it is; see python/stack.h */
  bool in_interpreter;
  uint32_t offsets[MEMO_DEPTH];
  uint64_t returns[MEMO_DEPTH];
};

/* The call that the thread is in. Its kind, object and stack are in the status, until it is written. */
struct open_call {
  const struct call *frame; /* NULL in a yield loop; UNFRAMED in a wait that outlives the function that opened it */
  uint64_t canary;
  uint64_t began_in; /* the result of current_pause */
  bool open, written, partial_stack;
  bool polls;                   /* it is a loop of tests, which has gone on after the first */
  bool sample_due, interrupted; /* set by the sampler */
  bool handled, in_handler;     /* a handler of the program's has run during the call; it still does */
  bool handler_nested;          /* the stream has that handler's work open */
};

#define NOT_AWAKE (UINT64_MAX << REASON_BITS)
#define UNFRAMED ((const struct call *)1)

/* The id that an address was given last. */
struct recent_id {
  uintptr_t address;
  uint64_t generation;
  uint32_t id;
};

/* A thread's tasks of one construct; see tasks.h. */
struct task_counter {
  const void *construct;
  uint64_t total;
  uint32_t to_skip, skipped; /* before the next that is recorded: those still to come, and all */
};

/* See between_polls.h. */
struct between_polls {
  const void *site;       /* of the last poll */
  uint64_t gap;           /* the ticks before that one */
  uint64_t working_sites; /* a hashed set of those that a sample has found work after */
  bool works, was_slow;
};

struct thread {
  struct status *status;
  volatile uintptr_t busy; /* the frame in which the probe works, which makes wrappers pass through */
  struct {
    uint64_t awake_in;              /* the control word under which the thread last recorded, or NOT_AWAKE */
    uint32_t switches;              /* of the thread's own flag, so odd while that pauses it */
    uint64_t cpu_read, cpu_skipped; /* its CPU clock at the last sample, if that was paused; what pauses have used */
  } pause;
  struct stream events, definitions;
  struct open_call call;
  struct put_off put_off;
  struct recent_id recent_team, recent_construct;
  bool in_a_team_before;
  bool releasing, sample_after_release;
  uintptr_t stack_low, stack_high;
  uint64_t unwind_again; /* the stack budget: no unwinding before this time */
  uint64_t spinning_cpu; /* its CPU clock at the last sample, if that fell in a runtime's wait */
  uint64_t offered_task; /* when it last recorded that it queued one */
  uint64_t yield_begin, yield_end;
  struct between_polls between_polls;
  struct {
    uint64_t cpu;     /* the CPU clock up to which its work is noted */
    uint64_t entered; /* in ticks; 0 once it has waited, or some of its work is noted */
    uint32_t interrupted_kind;
  } handler;                /* while call.in_handler */
  long preemptions, sleeps; /* its involuntary and voluntary context switches at its last sample */
  long voluntary_switches;  /* negative if the thread has waited since it was read */
  uint64_t switches_read_at;
  struct channel_state channels;
  struct {
    uintptr_t low, high;
    uint64_t until;
  } private_mapping; /* the last one that was found not to be shared */
  struct sample_detail detail;
  uint32_t brief_taskwaits;
  uint64_t sample_put_off; /* when call.sample_due was last set */
  int timer;
  pid_t tid;
  uint32_t id, exit_rounds, next_memo;
  struct {
    void *(*routine)(void *);
    void *argument;
    size_t stack_size;
  } start;
  struct thread *next, *next_free;
  void *area_states[AREA_COUNT]; /* each area's own, kept for the next thread */
  struct wait_key recent_waits[AGAIN_SLOTS];
  struct message recent_messages[AGAIN_SLOTS];
  uint64_t memo_keys[MEMO_COUNT];
  struct memo memos[MEMO_COUNT];
  uint64_t pcs[MAX_DEPTH];
  struct task_counter task_counters[TASK_COUNTERS];
};

extern HIDDEN THREAD_LOCAL struct thread *self;

/* Attaches a thread that the probe did not see start. */
struct thread *thread_adopt(void);

/* Keeps the calling thread, which is the probe's own, out of the trace. */
void thread_ignore(void);

static inline bool is_ready(const struct thread *thread) { return image_recording() && thread && !thread->busy; }

/* Returns the calling thread, even if it is paused, or NULL if a wrapper should only forward its call. */
static inline struct thread *followed_thread(void) {
  struct thread *thread = self;
  if (unlikely(!image_recording())) return NULL;
  if (unlikely(!thread)) return thread_adopt();
  return unlikely(thread->busy) ? NULL : thread;
}

static inline bool is_paused(const struct thread *thread) {
  return word_is_paused(PEEK(*pause_word)) || PEEK(thread->pause.switches) % 2;
}

/* Tells one pause from the next. It is 0 while the thread records. */
static inline uint64_t current_pause(const struct thread *thread) {
  return unlikely(is_paused(thread)) ? PEEK(*pause_word) + ((uint64_t)PEEK(thread->pause.switches) << 32) : 0;
}

/* Like followed_thread, but NULL during a pause too. */
static inline struct thread *traced_thread(void) {
  struct thread *thread = followed_thread();
  if (unlikely(!thread) || likely(PEEK(*pause_word) == PEEK(thread->pause.awake_in))) return thread;
  return is_paused(thread) ? NULL : pause_wake(thread);
}

/* Must precede any event of the thread's. */
static inline void thread_catch_up(struct thread *thread) {
  if (unlikely(thread->put_off.any)) put_off_write(thread);
}

#define THREAD_ENTER(thread) ((thread)->busy = registers_here().sp, ORDER())

static inline void thread_leave(struct thread *thread) {
  ORDER();
  thread->busy = 0;
}

static inline bool is_recent(const struct recent_id *recent, const void *address) {
  return recent->address == (uintptr_t)address && recent->generation == PEEK(image.generation);
}

static inline uint32_t make_recent(struct recent_id *recent, const void *address, uint32_t id) {
  *recent = (struct recent_id){(uintptr_t)address, PEEK(image.generation), id};
  return id;
}

static inline bool on_own_stack(const struct thread *thread, uintptr_t address) {
  return address - thread->stack_low < thread->stack_high - thread->stack_low;
}

/* Returns state for the image's first thread, forgetting any threads of the parent process. */
struct thread *thread_first(void);

/* Returns state for a new thread, or NULL. Give it back if the thread never starts. */
struct thread *thread_take(void);
void thread_give_back(struct thread *thread);

/* Starts recording the calling thread, until it ends. */
void thread_attach(struct thread *thread);

/* All states, in use or not, linked by `next`. */
struct thread *threads_first(void);
