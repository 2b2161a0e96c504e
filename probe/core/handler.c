#include "handler.h"
#include "altstack.h"
#include "handler_work.h"
#include "io/words.h"

#define STUB_COUNT 256
#define STUB_SIZE 16

#ifdef __x86_64__
#define STUB "endbr64; movl $.Lstub, %ecx; jmp handler_entered\n"
#else
#define STUB "hint #34; mov w3, #.Lstub; b handler_entered\n"
#endif

typedef void (*handler_function)(int, siginfo_t *, void *);

/* An entry never changes. So a stub may be kept and called later, as libraries that chain handlers do, and a vfork
 * child cannot disturb its parent. */
static void *handlers[STUB_COUNT];

HIDDEN void handler_entered(int number, siginfo_t *info, void *context, uint32_t stub);
extern HIDDEN char handler_stubs[STUB_COUNT][STUB_SIZE];

/* Each stub passes its number as the fourth argument. */
// clang-format off
__asm__(".pushsection .text\n"
        ".balign " STRING(STUB_SIZE) "\n"
        ".globl handler_stubs\n"
        ".hidden handler_stubs\n"
        "handler_stubs:\n"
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

static void run(int number, siginfo_t *info, void *context, uint32_t stub) {
  bool interrupts_call = handler_work_enter();
  ((handler_function)PEEK(handlers[stub]))(number, info, context);
  if (interrupts_call) handler_work_leave();
}

struct moved_handler {
  stack_t setting;
  bool interrupts_call;
};

static void after_moved(void *state) {
  const struct moved_handler *moved = state;
  if (moved->interrupts_call) handler_work_leave();
  altstack_leave_handler(moved->setting);
}

/* What the handler leaves on its stack must stay there: coroutine libraries jump back into it after it has returned. */
static void run_moved(int number, siginfo_t *info, void *context, uint32_t stub) {
  struct moved_handler moved = {altstack_enter_handler(), handler_work_enter()};
  ((handler_function)PEEK(handlers[stub]))(number, info, context);
  altstack_call(&moved, after_moved);
}

__attribute__((used)) void handler_entered(int number, siginfo_t *info, void *context, uint32_t stub) {
  intptr_t distance = altstack_move_frame(FRAME_BASE);
  if (likely(!distance)) return run(number, info, context, stub);
  enter_handler_at(FRAME_BASE + distance, __builtin_return_address(0), (uintptr_t)run_moved, number,
                   (uintptr_t)info + distance, (uintptr_t)context + distance, stub);
}

static bool is_stub(const void *address) {
  return (uintptr_t)address - (uintptr_t)handler_stubs < sizeof handler_stubs;
}

void *handler_stub(void *handler) {
  if ((uintptr_t)handler < PAGE || handler == SIG_ERR || is_stub(handler)) return handler;
  for (uint32_t stub = 0; stub < STUB_COUNT; stub++) {
    void *found = PEEK(handlers[stub]);
    if (!found) found = __sync_val_compare_and_swap(&handlers[stub], NULL, handler);
    if (!found || found == handler) return handler_stubs[stub];
  }
  return handler;
}

void *handler_behind(void *stub) {
  return is_stub(stub) ? PEEK(handlers[((char *)stub - *handler_stubs) / STUB_SIZE]) : stub;
}

EXPORT int sigaction(int number, const struct sigaction *wanted, struct sigaction *previous) {
  struct sigaction given;
  if (wanted) {
    given = *wanted;
    given.sa_handler = handler_stub(given.sa_handler);
  }
  int result = REAL(sigaction)(number, wanted ? &given : NULL, previous);
  if (!result && previous) previous->sa_handler = handler_behind(previous->sa_handler);
  return result;
}

#define SETS_HANDLER(name)                                                                                             \
  WORD_WRAPPER(name) {                                                                                                 \
    b = (long)handler_stub((void *)b);                                                                                 \
    return (long)handler_behind((void *)REAL_AS(word_function, name, NULL)(PASS));                                     \
  }
SETS_HANDLER(signal)
SETS_HANDLER(bsd_signal)
SETS_HANDLER(sysv_signal)
SETS_HANDLER(__sysv_signal)
SETS_HANDLER(sigset)
