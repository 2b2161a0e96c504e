/* What --wrap and modules asked for. internal/wrap/encode.go writes it, and says how. */
#pragma once
#include "core/track.h"

enum wrap_role { WRAP_NO_ROLE, WRAP_LOCK, WRAP_TRY, WRAP_WAIT, WRAP_RELEASE };

enum action_kind {
  ACTION_MARK,
  ACTION_PUSH,
  ACTION_POP,
  ACTION_SET,
  ACTION_ADD,
  ACTION_UNSIGNED,
  ACTION_SIGNED,
  ACTION_REAL,
  ACTION_ADDRESS,
  ACTION_STRING,
};

struct wrap_action {
  enum action_kind kind;
  bool after;
  struct label label; /* without a name, the function's */
  const char *value;  /* an expression */
  uint64_t *total;    /* the bits of a counter's double */
};

struct wrap_rule {
  char **first_word, **last_word;
  size_t stack_bytes; /* of the arguments; 0 if that is not known */
  bool region, timed, shared;
  const char *region_name; /* NULL for the function's */
  enum wrap_role role;
  uint32_t wakes;
  const char *object, *success; /* expressions */
  struct wrap_action *actions;
  size_t action_count;
};

extern HIDDEN struct track wrap_track;

/* Returns whether anything is to be wrapped. */
bool plan_read(void);

/* A library goes by the name of its file and by its soname. */
struct library_names {
  const char *file, *soname;
};

/* The next rule for the library after `previous`, which is NULL at first. */
const struct wrap_rule *plan_next_rule(const struct wrap_rule *previous, struct library_names library);

bool rule_names_function(const struct wrap_rule *rule, const char *function);
bool plan_refuses(const char *function);

/* Reads lower-case hexadecimal digits. */
static inline uint64_t take_hex(const char **at) {
  for (uint64_t number = 0;; ++*at) {
    char digit = **at;
    if (digit >= '0' && digit <= '9') number = number * 16 + (digit - '0');
    else if (digit >= 'a' && digit <= 'f') number = number * 16 + (digit - 'a' + 10);
    else return number;
  }
}
