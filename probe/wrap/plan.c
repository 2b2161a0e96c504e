#include "plan.h"
#include "core/settings.h"
#include "core/system.h"

struct track wrap_track = {.name = "wrap"};

/* The first has no library: its words are the functions that are refused everywhere. */
static struct wrap_rule *rules, *last_rule;

static void read_word(char **word, struct wrap_action **next_action, uint64_t *totals) {
  const char *text = *word + 1;
  if (**word == 'R') *++last_rule = (struct wrap_rule){word, .stack_bytes = take_hex(&text), .actions = *next_action};
  struct wrap_rule *rule = last_rule;
  struct wrap_action *action = *next_action - 1;
  rule->last_word = word;
  switch (**word) {
  case 'G': rule->region = true, rule->region_name = *text ? text : NULL; break;
  case 'K': rule->role = take_hex(&text); break;
  case 'O': rule->object = text; break;
  case 'S': rule->success = text; break;
  case 'W': rule->wakes = take_hex(&text); break;
  case 'T': rule->timed = true; break;
  case 'P': rule->shared = true; break;
  case 'B':
  case 'A':
    *(*next_action)++ = (struct wrap_action){take_hex(&text), **word == 'A', .label.track = &wrap_track};
    rule->action_count++;
    break;
  case 'N': action->label.name = text; break;
  case 'V': action->value = text; break;
  case 'C': action->total = &totals[take_hex(&text)]; break;
  default: break;
  }
}

bool plan_read(void) {
  struct text plan = text_of(setting("wrap="));
  size_t count = 1;
  for (size_t i = 0; i < plan.size; i++) count += plan.bytes[i] == '\t';
  /* There are fewer of each than words, and pages that stay untouched cost nothing. */
  size_t each = sizeof(char *) + sizeof *rules + sizeof(struct wrap_action) + sizeof(uint64_t);
  char **words = plan.size ? allocate_pages(count * each + plan.size + 1) : NULL;
  if (!words) return false;
  last_rule = rules = (struct wrap_rule *)(words + count);
  struct wrap_action *actions = (struct wrap_action *)(rules + count);
  uint64_t *totals = (uint64_t *)(actions + count);
  char *text = (char *)(totals + count), **word = words;
  *word = text;
  for (size_t i = 0; i < plan.size; i++)
    if (plan.bytes[i] == '\t') *++word = text + i + 1;
    else text[i] = plan.bytes[i];
  rules->first_word = words;
  for (size_t i = 0; i < count; i++) read_word(words + i, &actions, totals);
  return true;
}

/* Returns what follows the pattern's first item if that matches the character, or else NULL. */
static const char *match_one(const char *pattern, char character) {
  if (*pattern != '[') return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
  bool negated = *++pattern == '^', found = false;
  for (pattern += negated; *pattern && *pattern != ']'; pattern++) {
    char low = *pattern;
    if (pattern[1] == '-' && pattern[2]) pattern += 2;
    found |= low <= character && character <= *pattern;
  }
  return *pattern && found != negated ? pattern + 1 : NULL;
}

static bool matches_pattern(const char *pattern, const char *name) {
  const char *after_star = NULL, *retry = NULL;
  while (*name) {
    if (*pattern == '*') after_star = ++pattern, retry = name;
    else if ((pattern = match_one(pattern, *name))) name++;
    else if (after_star) pattern = after_star, name = ++retry;
    else return false;
  }
  while (*pattern == '*') pattern++;
  return !*pattern;
}

static bool any_matches(const struct wrap_rule *rule, char letter, const char *name) {
  for (char **word = rule->first_word; name && word <= rule->last_word; word++)
    if (**word == letter && matches_pattern(*word + 1, name)) return true;
  return false;
}

const struct wrap_rule *plan_next_rule(const struct wrap_rule *previous, struct library_names library) {
  for (const struct wrap_rule *rule = (previous ? previous : rules) + 1; rule <= last_rule; rule++)
    if (any_matches(rule, 'L', library.file) || any_matches(rule, 'L', library.soname)) return rule;
  return NULL;
}

bool rule_names_function(const struct wrap_rule *rule, const char *function) {
  return any_matches(rule, 'F', function) && !any_matches(rule, 'X', function);
}

bool plan_refuses(const char *function) { return any_matches(rules, 'X', function); }
