/* A thread mostly waits in a few places. Checking that a remembered stack's return addresses are still
 * where they were costs a load a frame, so even a hot lock gets whole stacks. Only real unwinding,
 * and reading Python's frames, draw on the budget. */
#include "stack.h"
#include "clock.h"
#include "define.h"
#include "module.h"
#include "python/stack.h"
#include "unwind.h"

enum {
  BUDGET_SHARE = 50,         /* unwinding may take one part in this many of a thread's time */
  SAVINGS_MICROS = 50000,    /* how much quiet time a thread may save up */
  LONGEST_COST_MICROS = 100, /* an unwinding that took longer was preempted */
};

static bool memo_holds(const struct memo *memo, uintptr_t sp) {
  for (uint32_t i = 0; i < memo->count; i++)
    if (plain_address(*(const uint64_t *)(sp + memo->offsets[i])) != memo->returns[i]) return false;
  return true;
}

static ALWAYS_INLINE uint32_t unwind_and_define(struct thread *thread, struct registers here, struct memo *memo) {
  if (unlikely(PEEK(python.loaded))) return python_stack(thread, here, false, memo);
  return define_stack(thread, unwind(thread, here, memo), 0);
}

/* `holding` is the slot of a memo that holds, but whose stack depends on Python's frames, or else MEMO_COUNT. */
static NOINLINE uint32_t unwind_and_remember(struct thread *thread, struct registers here, uint64_t key, uint64_t now,
                                             uint32_t holding) {
  uint32_t stack = holding < MEMO_COUNT ? python_stack_again(thread, &thread->memos[holding]) : 0;
  if (!stack) {
    uint32_t slot = holding < MEMO_COUNT ? holding : thread->next_memo++ % MEMO_COUNT;
    struct memo *memo = &thread->memos[slot];
    thread->memo_keys[slot] = 0;
    stack = memo->stack = unwind_and_define(thread, here, memo);
    if (memo->count) thread->memo_keys[slot] = key;
  }
  uint64_t cost = smaller(ticks_now() - now, microseconds(LONGEST_COST_MICROS));
  uint64_t earliest = now - smaller(now, microseconds(SAVINGS_MICROS));
  thread->unwind_again = larger(thread->unwind_again, earliest) + cost * BUDGET_SHARE;
  return stack;
}

uint32_t stack_within_budget(struct thread *thread, const void *site, uint64_t now) {
  struct registers here = registers_here();
  uint64_t key = hash_with(hash_with(PEEK(image.generation) << 48, (uintptr_t)site), here.sp);
  uint32_t slot = 0;
  while (slot < MEMO_COUNT && (thread->memo_keys[slot] != key || unlikely(!memo_holds(&thread->memos[slot], here.sp))))
    slot++;
  if (likely(slot < MEMO_COUNT && !thread->memos[slot].python_key)) return thread->memos[slot].stack;
  uint32_t stack = now < thread->unwind_again ? 0 : unwind_and_remember(thread, here, key, now, slot);
  ORDER(); /* No tail call: this frame is the first to be unwound. */
  return stack;
}

uint32_t stack_whole(struct thread *thread) {
  uint32_t stack = unwind_and_define(thread, registers_here(), NULL);
  ORDER(); /* as above */
  return stack;
}

uint32_t stack_of_sample(struct thread *thread, struct registers at) {
  if (PEEK(python.loaded)) return python_stack(thread, at, true, NULL);
  /* Samples differ mostly in their innermost frame, so the rest is a stack of its own. */
  struct addresses pcs = unwind(thread, at, NULL);
  size_t leaf = pcs.count > 0;
  uint32_t callers = define_stack(thread, (struct addresses){pcs.values + leaf, pcs.count - leaf}, 0);
  return define_stack(thread, (struct addresses){pcs.values, leaf}, callers);
}

uint32_t stack_of_site(struct thread *thread, const void *site) {
  if (unlikely(in_probe((uintptr_t)site))) return stack_whole(thread); /* called by --wrap's trampoline */
  return define_address(thread, (uintptr_t)site - 1, unlikely(PEEK(python.loaded)) ? python_callers(thread, site) : 0);
}
