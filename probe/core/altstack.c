#include "altstack.h"
#include "real.h"
#include "system.h"
#include "thread.h"

#define AUTO_DISARM (1U << 31) /* SS_AUTODISARM */

enum {
  FRAME_ALIGN = 64,       /* of the vector registers in a signal's frame */
  HANDLER_ROOM = 6 << 10, /* with less left on the program's stack, the probe's wrappers might overflow it */
};

static THREAD_LOCAL char *installed;
static THREAD_LOCAL stack_t asked_for;

static stack_t probe_stack(char *memory) { return (stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}; }
static stack_t no_stack(void) { return (stack_t){.ss_flags = SS_DISABLE}; }
static bool is_within(stack_t stack, uintptr_t sp) { return sp - (uintptr_t)stack.ss_sp - 1 < stack.ss_size; }
static bool on_probe_stack(uintptr_t sp) { return installed && is_within(probe_stack(installed), sp); }

void altstack_install(char *memory) {
  stack_t mine = probe_stack(memory), previous = no_stack();
  if (KERNEL(sigaltstack, &mine, &previous)) return;
  /* A forked child has inherited the probe's. */
  if (!installed || previous.ss_sp != installed) asked_for = previous;
  installed = memory;
}

void altstack_restore(void) {
  if (installed && !KERNEL(sigaltstack, &asked_for, 0)) installed = NULL;
}

void altstack_repair(ucontext_t *context) {
  const void *current = context->uc_stack.ss_sp;
  if (likely(current == installed) || !installed) return;
  if (!current) asked_for = no_stack();
  if (current == asked_for.ss_sp) context->uc_stack = probe_stack(installed);
}

bool altstack_was_passed_over(const ucontext_t *context) {
  return installed && !on_probe_stack((uintptr_t)context) && !on_probe_stack(registers_of(context).sp);
}

bool altstack_holds(uintptr_t sp) { return on_probe_stack(sp) || (installed && is_within(asked_for, sp)); }

static long check_request(const stack_t *wanted, bool in_use) {
  if (image_recording() && !word_is_readable((uintptr_t)wanted & -sizeof(long))) return -EFAULT;
  if (in_use) return -EPERM;
  unsigned mode = wanted->ss_flags & ~AUTO_DISARM;
  if (mode && mode != SS_ONSTACK && mode != SS_DISABLE) return -EINVAL;
  return mode != SS_DISABLE && wanted->ss_size < SMALLEST_SIGNAL_STACK ? -ENOMEM : 0;
}

long altstack_set(const stack_t *wanted, stack_t *previous) {
  /* A vfork child has a setting of its own, but its parent's variables. */
  if (!installed || (wanted && image_recording() && !image_is_mine())) return KERNEL(sigaltstack, wanted, previous);
  stack_t old = asked_for;
  bool in_use = old.ss_size && !(old.ss_flags & AUTO_DISARM) && altstack_holds(registers_here().sp);
  long error = wanted ? check_request(wanted, in_use) : 0;
  if (error) return error;
  if (wanted) {
    stack_t next = wanted->ss_flags & SS_DISABLE ? no_stack() : *wanted;
    next.ss_flags = wanted->ss_flags & ~SS_ONSTACK;
    asked_for.ss_size = 0; /* A signal may come between the stores. */
    ORDER();
    asked_for.ss_sp = next.ss_sp;
    asked_for.ss_flags = next.ss_flags;
    ORDER();
    asked_for.ss_size = next.ss_size;
  }
  if (in_use) old.ss_flags |= SS_ONSTACK;
  if (previous) *previous = old;
  return 0;
}

EXPORT int sigaltstack(const stack_t *wanted, stack_t *previous) {
  return installed ? (int)with_errno(altstack_set(wanted, previous)) : REAL(sigaltstack)(wanted, previous);
}

/* Where the kernel would have put the top of a signal's frame, or 0 if the probe's stack is the safer place. */
static uintptr_t untraced_top(uintptr_t interrupted_sp, size_t frame_size) {
  uintptr_t below = interrupted_sp - RED_ZONE, low = (uintptr_t)asked_for.ss_sp;
  if (asked_for.ss_size) {
    uintptr_t top = is_within(asked_for, interrupted_sp) ? below : low + asked_for.ss_size;
    return top >= low + frame_size + HANDLER_ROOM ? top : 0;
  }
  /* Go's runtime finds the probe's stack by a direct system call, and relies on it while a goroutine runs. */
  return self && on_own_stack(self, interrupted_sp) ? below : 0;
}

intptr_t altstack_move_frame(uintptr_t entry_sp) {
  if (likely(!on_probe_stack(entry_sp))) return 0;
  ucontext_t *context = (ucontext_t *)(entry_sp + ENTRY_CONTEXT);
  /* A handler may also be called as a plain function, by another that chains to it. */
  if (context->uc_stack.ss_sp != installed || context->uc_stack.ss_size != SIGNAL_STACK_SIZE) return 0;
  uintptr_t interrupted_sp = registers_of(context).sp, top = (uintptr_t)installed + SIGNAL_STACK_SIZE;
  uintptr_t first = entry_sp - ENTRY_RETURN_SIZE;
  uintptr_t new_top = on_probe_stack(interrupted_sp) ? 0 : untraced_top(interrupted_sp, top - first);
  if (!new_top) return 0;
  intptr_t distance = (intptr_t)((new_top & -FRAME_ALIGN) - top);
  for (uintptr_t word = first; word < top; word += sizeof word)
    *(volatile uintptr_t *)(word + distance) = *(const uintptr_t *)word;
  context_moved((ucontext_t *)((char *)context + distance), distance);
  return distance;
}

stack_t altstack_enter_handler(void) {
  stack_t before = asked_for;
  if (before.ss_flags & AUTO_DISARM) asked_for = no_stack();
  return before;
}

void altstack_leave_handler(stack_t before) { asked_for = before; }

DEFINE_CALL_ON_STACK(call_on_stack);
HIDDEN void call_on_stack(void *argument, void (*function)(void *), char *top);

void altstack_call(void *argument, void (*function)(void *)) {
  if (installed) call_on_stack(argument, function, installed + SIGNAL_STACK_SIZE);
  else function(argument);
}
