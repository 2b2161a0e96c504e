#include "task_stub.h"
#include "core/notice.h"
#include "core/tasks.h"
#include "member.h"

#define STUB_COUNT 1024
#define STUB_SIZE 16

#ifdef __x86_64__
#define STUB "endbr64; movl $.Lstub, %esi; jmp gomp_run_task\n"
#else
#define STUB "hint #34; mov w1, #.Lstub; b gomp_run_task\n"
#endif

/* A hash table whose entries never change, since a queued task may still need its own. */
static void *bodies[STUB_COUNT];

HIDDEN void gomp_run_task(void *data, uint32_t stub);
extern HIDDEN char gomp_task_stubs[STUB_COUNT][STUB_SIZE];

/* Each stub passes its number as the second argument. */
// clang-format off
__asm__(".pushsection .text\n"
        ".balign " STRING(STUB_SIZE) "\n"
        ".globl gomp_task_stubs\n"
        ".hidden gomp_task_stubs\n"
        "gomp_task_stubs:\n"
        ".cfi_startproc\n"
        ".set .Lstub, 0\n"
        ".rept " STRING(STUB_COUNT) "\n"
        STUB
        "  .balign " STRING(STUB_SIZE) "\n"
        "  .set .Lstub, .Lstub + 1\n"
        ".endr\n"
        ".cfi_endproc\n"
        ".popsection");
// clang-format on

static NOINLINE void run_timed(void (*body)(void *), void *data, uint32_t count) {
  uint64_t began = ticks_now();
  body(data);
  uint64_t ended = ticks_now();
  struct thread *thread = traced_thread();
  if (thread) task_record(thread, team_stack_at(thread, (uintptr_t)body, 0), count, ended - began);
}

__attribute__((used)) void gomp_run_task(void *data, uint32_t stub) {
  void (*body)(void *) = PEEK(bodies[stub]);
  const void *outer = member.body;
  struct thread *thread = followed_thread();
  struct paused_call paused;
  pid_t paused_in = thread && wait_pause(thread, &paused) ? image.pid : 0;
  member.body = body;
  uint32_t count = thread ? task_count(thread, body) : 0;
  if (unlikely(count)) run_timed(body, data, count);
  else body(data);
  member.body = outer;
  /* The task may have forked. */
  if (paused_in && paused_in == image.pid && thread == followed_thread()) wait_resume(thread, &paused);
}

static NOINLINE void report_too_many(void) {
  static pid_t told_in;
  if (PEEK(told_in) == image.pid) return;
  POKE(told_in, image.pid);
  give_up("the program has over " STRING(STUB_COUNT) " OpenMP task constructs; some may count as waiting");
}

void *task_stub_for(void *body) {
  uint64_t first = hash_with(0, (uintptr_t)body);
  for (uint32_t step = 0; step < STUB_COUNT; step++) {
    uint32_t stub = (first + step) % STUB_COUNT;
    void *found = PEEK(bodies[stub]);
    if (unlikely(!found)) found = __sync_val_compare_and_swap(&bodies[stub], NULL, body);
    if (likely(found == body || !found)) return gomp_task_stubs[stub];
  }
  report_too_many();
  return body;
}
