#include "stacks.h"
#include "core/stack.h"
#include "python/stack.h"

#ifndef HOLDUP_STATIC

struct found_stack stack_of_call(struct thread *thread, struct recent_stacks *recent, uint32_t function,
                                 uint32_t kernel, const void *site, uint64_t now) {
  uint64_t key = hash_with(PEEK(image.generation) << 48, (uintptr_t)__builtin_frame_address(0));
  key = hash_with(hash_with(key, function), kernel);
  struct recent_stack *slot = &recent->slots[(key >> 32) % RECENT_STACKS];
  uint32_t stack = stack_within_budget(thread, site, now);
  if (unlikely(!stack)) {
    if (PEEK(python.loaded) && python_callers(thread, site))
      return (struct found_stack){stack_of_site(thread, site), false};
    if (slot->key == key) return (struct found_stack){slot->stack, false};
    stack = stack_whole(thread);
  }
  *slot = (struct recent_stack){key, stack};
  return (struct found_stack){stack, true};
}

#endif
