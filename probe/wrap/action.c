/* What a module records beside the call itself: values, marks, states and counters. */
#include "core/annotate.h"
#include "core/emit_gen.h"
#include "invocation.h"

enum { LONGEST_STRING = 256 };

static struct text string_at(const struct thread *thread, uintptr_t address) {
  struct text text = {(const char *)address, 0};
  size_t readable = readable_bytes(thread, address, LONGEST_STRING);
  while (text.size < readable && text.bytes[text.size]) text.size++;
  return text;
}

static void record_value(struct thread *thread, uint64_t now, uint32_t function, const struct wrap_action *action,
                         uint64_t value) {
  struct stream *out = &thread->events;
  uint32_t name = define_name(thread, text_of(action->label.name));
  if (action->kind == ACTION_SIGNED) emit_argument(out, now, function, name, (int64_t)value);
  else if (action->kind == ACTION_UNSIGNED) emit_argument_unsigned(out, now, function, name, value);
  else if (action->kind == ACTION_REAL) emit_argument_real(out, now, function, name, as_real(value));
  else if (action->kind == ACTION_STRING && value && readable_bytes(thread, value, 1))
    emit_argument_text(out, now, function, name, define_name(thread, string_at(thread, value)));
  else emit_argument_address(out, now, function, name, value);
}

/* The time is read within the exchange, so that the threads' changes are stamped in their true order. */
static void count(struct thread *thread, uint32_t region, const struct wrap_action *action, double amount) {
  uint64_t old = PEEK(*action->total), now;
  double total;
  do {
    now = ticks_now();
    total = action->kind == ACTION_ADD ? as_real(old) + amount : amount;
  } while (!__atomic_compare_exchange_n(action->total, &old, as_bits(total), true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  if (region) emit_value(&thread->events, now, region, total);
}

static void run(struct thread *thread, uint64_t now, const struct invocation *invocation, struct wrap_action *action) {
  uint64_t value = 0;
  if (action->value && !expression_value(thread, invocation, action->value, &value)) return;
  bool own_name = action->label.name && action->kind < ACTION_UNSIGNED;
  struct label *label = own_name ? &action->label : &wrapped_functions[invocation->index].label;
  /* Levels and totals are kept through a pause. */
  uint32_t region = is_paused(thread) ? 0 : label_region(thread, label);
  if (!region && (action->kind == ACTION_MARK || action->kind >= ACTION_UNSIGNED)) return;
  switch (action->kind) {
  case ACTION_MARK: emit_mark(&thread->events, now, region); break;
  case ACTION_PUSH: annotate_push_at(thread, now, &wrap_track, text_of(label->name)); break;
  case ACTION_POP: annotate_pop_at(thread, now, &wrap_track); break;
  case ACTION_SET:
  case ACTION_ADD: count(thread, region, action, as_real(value)); break;
  default: record_value(thread, now, region, action, value);
  }
}

void actions_run(struct thread *thread, uint64_t now, const struct invocation *invocation, bool after) {
  const struct wrap_rule *rule = wrapped_functions[invocation->index].rule;
  /* The program may trap on floating-point exceptions, or read their flags. */
  float_state programs_floats = floats_silence();
  for (size_t i = 0; i < rule->action_count; i++)
    if (rule->actions[i].after == after) run(thread, now, invocation, &rule->actions[i]);
  floats_restore(programs_floats);
}
