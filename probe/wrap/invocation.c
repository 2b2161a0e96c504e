#include "invocation.h"
#include "core/frames.h"
#include "core/system.h"

size_t readable_bytes(const struct thread *thread, uintptr_t address, size_t size) {
  /* The stack is certain only from the stack pointer up. */
  if (likely(on_own_stack(thread, registers_here().sp) && address >= registers_here().sp &&
             address < thread->stack_high && size <= thread->stack_high - address))
    return size;
  size_t readable = 0;
  while (readable < size && word_is_readable((address + readable) & -sizeof(long)))
    readable += PAGE - (address + readable) % PAGE;
  return smaller(readable, size);
}

/* The area's state is how far above its own stack's frames a thread is known to be able to read. */
static void start_thread(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  thread->area_states[AREA_WRAP] = (void *)thread->stack_high;
}

AREA(.thread_start = start_thread);

/* Nothing says how many there are, so the copy has a fixed size. But a stack may end before that. */
static ALWAYS_INLINE size_t stack_bytes(struct thread *thread, uintptr_t base, size_t limit) {
  size_t in_this_page = -base % PAGE;
  bool own = on_own_stack(thread, base);
  if (likely(own && base + limit <= (uintptr_t)thread->area_states[AREA_WRAP]) || limit <= in_this_page) return limit;
  size_t readable = in_this_page + readable_bytes(thread, base + in_this_page, limit - in_this_page);
  if (own && readable == limit) thread->area_states[AREA_WRAP] = (void *)(base + limit);
  return readable & -16UL;
}

/* A C++ function goes by its address, so that it is named as in every other table. */
static ALWAYS_INLINE struct label *label_of(struct thread *thread, struct wrapped *function) {
  struct label *label = &function->label;
  if (unlikely(!cached_id(&label->cached)) && after_prefix(label->name, "_Z"))
    cache_id(&label->cached, track_function(thread, &wrap_track, (uintptr_t)function->real));
  return label;
}

long wrap_enter(struct invocation *invocation, const uint64_t (*vectors)[VECTOR_ROOM / sizeof(uint64_t)]) {
  struct wrapped *function = &wrapped_functions[invocation->index];
  const struct wrap_rule *rule = function->rule;
  invocation->target = function->target;
  struct thread *thread = traced_thread();
  bool enters = thread && rule->region;
  if (unlikely(rule->action_count || rule->role)) {
    if (!(thread = followed_thread())) return ONLY_FORWARD;
    for (int i = 0; i < FLOAT_REGISTERS; i++) invocation->words[WORD_FIRST_FLOAT + i] = vectors[i][0];
  } else if (unlikely(!enters)) return ONLY_FORWARD;
  if (likely(enters || rule->action_count)) {
    uint64_t now = event_begin(thread);
    struct label *label = label_of(thread, function);
    if (likely(enters)) frame_enter(thread, now, label, base_of(invocation));
    if (unlikely(rule->action_count)) actions_run(thread, now, invocation, false);
    thread_leave(thread);
  }
  if (unlikely(rule->role)) role_begin(thread, invocation, rule);
  return (long)stack_bytes(thread, base_of(invocation), rule->stack_bytes);
}

void wrap_leave(struct invocation *invocation) {
  struct wrapped *function = &wrapped_functions[invocation->index];
  const struct wrap_rule *rule = function->rule;
  struct thread *thread = followed_thread();
  if (unlikely(rule->role)) role_end(thread, invocation, rule);
  if (unlikely(!thread || !(rule->region || rule->action_count))) return;
  uint64_t now = event_begin(thread);
  if (unlikely(rule->action_count)) actions_run(thread, now, invocation, true);
  if (likely(rule->region)) frame_leave(thread, now, &function->label, base_of(invocation));
  thread_leave(thread);
}
