#include "thread.h"
#include "altstack.h"
#include "call.h"
#include "define.h"
#include "emit_gen.h"
#include "file.h"
#include "sampler.h"
#include "system.h"
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>

THREAD_LOCAL struct thread *self;

enum { DESTRUCTOR_ROUNDS = 4 }; /* PTHREAD_DESTRUCTOR_ITERATIONS, which a freestanding <limits.h> may lack */

extern void *__libc_stack_end;

/* Stands for any thread that has ended, or could not be attached. */
static struct thread untraced = {.busy = UINTPTR_MAX, .timer = NO_TIMER};

static struct thread *all_threads;
static uint32_t last_id;
static pthread_key_t exit_key;

/* The free list's head is a page number under a count of changes, which defeats the ABA problem. */
enum { PAGE_NUMBER_BITS = 36 };
static uint64_t free_head;

static struct thread *head_thread(uint64_t head) {
  return (struct thread *)((head & ((1ULL << PAGE_NUMBER_BITS) - 1)) * PAGE);
}

static bool replace_head(uint64_t head, const struct thread *thread) {
  uint64_t changes = (head >> PAGE_NUMBER_BITS) + 1;
  return __sync_bool_compare_and_swap(&free_head, head, changes << PAGE_NUMBER_BITS | (uintptr_t)thread / PAGE);
}

void thread_give_back(struct thread *thread) {
  uint64_t head;
  do POKE(thread->next_free, head_thread(head = PEEK(free_head)));
  while (!replace_head(head, thread));
}

static struct thread *take_free(void) {
  for (;;) {
    uint64_t head = __atomic_load_n(&free_head, __ATOMIC_ACQUIRE);
    struct thread *thread = head_thread(head);
    if (!thread || replace_head(head, PEEK(thread->next_free))) return thread;
  }
}

struct thread *thread_take(void) {
  struct thread *thread = take_free();
  if (!thread) {
    char *memory = allocate_pages(SIGNAL_STACK_SIZE + sizeof *thread);
    if (!memory) return NULL;
    thread = (struct thread *)(memory + SIGNAL_STACK_SIZE);
    thread->definitions.role = ROLE_DEFINITIONS;
    thread->timer = NO_TIMER;
    do thread->next = PEEK(all_threads);
    while (!__sync_bool_compare_and_swap(&all_threads, thread->next, thread));
  }
  thread->id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);
  thread->start.routine = NULL;
  thread->stack_low = thread->stack_high = 0;
  return thread;
}

struct thread *threads_first(void) {
  return __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);
}

static void retire(struct thread *thread) {
  sampler_stop(thread);
  altstack_restore();
  if (thread->busy) call_recover(thread);
  uint64_t ticks = ticks_now();
  call_abandon(thread, ticks);
  thread_catch_up(thread);
  TELL_AREAS(thread_end, thread, ticks, false);
  emit_finish(&thread->events, ticks, recorded_cpu(thread));
  stream_close(&thread->events);
  thread->status->thread = 0;
  thread_give_back(thread);
}

static void thread_end(void *state) {
  struct thread *thread = self;
  if (thread == &untraced) return;
  /* The program's own destructors may still wait, so go last. */
  if (++thread->exit_rounds < DESTRUCTOR_ROUNDS && !pthread_setspecific(exit_key, state)) return;
  self = &untraced;
  ORDER();
  if (image_recording()) retire(thread);
}

struct thread *thread_first(void) {
  static bool has_key;
  if (!has_key && pthread_key_create(&exit_key, thread_end)) return NULL;
  has_key = true;
  all_threads = NULL;
  free_head = last_id = 0;
  struct thread *thread = thread_take();
  if (thread && self) {
    thread->stack_low = self->stack_low;
    thread->stack_high = self->stack_high;
  }
  self = &untraced;
  return thread;
}

/* Bounds err on the small side: outside them the unwinder asks the kernel before it reads. */
static void find_stack(struct thread *thread, bool main_thread) {
  uintptr_t sp = registers_here().sp, descriptor = (uintptr_t)pthread_self(); /* at the top of the stack */
  const uintptr_t near = 1 << 20, modest = 64 << 10;
  if (thread->start.routine) {
    thread->stack_high = descriptor;
    thread->stack_low = smaller(sp, descriptor + PAGE - thread->start.stack_size);
  } else if (main_thread) {
    struct rlimit limit = {0};
    KERNEL(getrlimit, RLIMIT_STACK, &limit);
    thread->stack_high = (uintptr_t)__libc_stack_end;
    thread->stack_low = thread->stack_high - smaller(limit.rlim_cur, 1 << 30);
  } else if (descriptor - sp < near) {
    thread->stack_high = descriptor;
    thread->stack_low = sp - modest;
  }
}

static bool make_status(struct thread *thread) {
  struct chunk *chunk = file_allocate(CHUNK_ALIGN);
  if (!chunk) return false;
  file_publish(chunk, (struct chunk){.size = CHUNK_ALIGN, .role = ROLE_STATUS});
  thread->status = (struct status *)(chunk + 1);
  return true;
}

void thread_attach(struct thread *thread) {
  struct thread *adopted = __atomic_exchange_n(&self, &untraced, __ATOMIC_SEQ_CST);
  if (!image_recording()) return;
  if (adopted && adopted != &untraced) retire(adopted); /* A signal's handler ran before the start routine. */
  uint64_t ticks = ticks_now();
  if (!thread->status && !make_status(thread)) return;
  thread->tid = (pid_t)KERNEL(gettid, 0);
  if (!thread->stack_high) find_stack(thread, thread->tid == image.pid);
  thread->events = (struct stream){.role = ROLE_EVENTS, .thread = thread->id};
  thread->call = (struct open_call){0};
  thread->put_off = (struct put_off){0};
  thread->between_polls = (struct between_polls){0};
  thread->unwind_again = thread->yield_end = thread->exit_rounds = thread->private_mapping.until = 0;
  thread->voluntary_switches = -1;
  thread->preemptions = thread->sleeps = 0;
  thread->channels = (struct channel_state){0};
  thread->pause.switches = thread->pause.cpu_read = thread->pause.cpu_skipped = 0;
  thread->pause.awake_in = PEEK(*pause_word);
  if (word_is_paused(thread->pause.awake_in)) thread->pause.awake_in = NOT_AWAKE;
  thread->in_a_team_before = thread->releasing = thread->sample_after_release = false;
  for (int i = 0; i < MEMO_COUNT; i++) thread->memo_keys[i] = 0;
  thread->status->kind = thread->status->held_count = 0;
  thread->status->thread = thread->id;

  char name[17] = "";
  KERNEL(prctl, PR_GET_NAME, name);
  uint32_t entry = thread->start.routine ? define_address(thread, (uintptr_t)thread->start.routine, 0) : 0;
  uint32_t handle = define_object(thread, (void *)pthread_self(), false);
  emit_thread(&thread->definitions, ticks, thread->id, thread->tid, handle, entry, text_of(name));
  pause_log(thread);
  emit_start(&thread->events, ticks, cpu_nanos());
  TELL_AREAS(thread_start, thread, ticks);
  pthread_setspecific(exit_key, thread);
  altstack_install((char *)thread - SIGNAL_STACK_SIZE);
  sampler_start(thread);
  thread_leave(thread);
  self = thread;
}

void thread_ignore(void) { self = &untraced; }

struct thread *thread_adopt(void) {
  self = &untraced;
  struct thread *thread = thread_take();
  if (!thread) return image_stop(ENOMEM), NULL;
  thread_attach(thread);
  return self == thread ? thread : NULL;
}
