#include "invocation.h"
#include "core/frames.h"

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
  long stack_bytes = argument_bytes(thread, base_of(invocation), rule->stack_bytes);
  if (unlikely(stack_bytes == NO_ROOM)) return ONLY_FORWARD;
  if (likely(enters || rule->action_count)) {
    uint64_t now = event_begin(thread);
    struct label *label = label_of(thread, function);
    if (likely(enters)) frame_enter(thread, now, label, base_of(invocation));
    if (unlikely(rule->action_count)) actions_run(thread, now, invocation, false);
    thread_leave(thread);
  }
  if (unlikely(rule->role)) role_begin(thread, invocation, rule);
  return stack_bytes;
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
