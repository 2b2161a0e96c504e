/* A wrapped call in progress. It lies at the top of the trampoline's frame. */
#pragma once
#include "arguments.h"
#include "core/call.h"
#include "function.h"

/* The words that expressions read; internal/wrap/cdecl/abi.go has the same numbers. */
enum { WORD_FIRST_FLOAT = 8, FLOAT_REGISTERS = 8, WORD_RESULT = 16, WORD_FLOAT_RESULT = 18, WORD_COUNT = 19 };

struct invocation {
  uint64_t words[WORD_COUNT]; /* the integer and the floating-point arguments, and likewise the results */
  void *target;
  uint32_t index, vector_bytes;
  const volatile void *object; /* of the rule's role */
  uint64_t ticks;
  uint32_t releases;
  bool waits, held;
  struct call call;
};

#define INVOCATION_ROOM 288
_Static_assert(sizeof(struct invocation) <= INVOCATION_ROOM && offsetof(struct invocation, target) == 152 &&
                   offsetof(struct invocation, index) == 160 && offsetof(struct invocation, vector_bytes) == 164,
               "the trampolines have these offsets");

/* Where the caller's stack arguments start, above the return address. */
static inline uintptr_t base_of(const struct invocation *invocation) {
  return (uintptr_t)invocation + INVOCATION_ROOM + 2 * sizeof(void *);
}

void trampoline_start(void);

/* Returns how many bytes of stack arguments to copy, or ONLY_FORWARD. `vectors` has the saved registers. */
enum { ONLY_FORWARD = -1, VECTOR_ROOM = 64 };
long wrap_enter(struct invocation *invocation, const uint64_t (*vectors)[VECTOR_ROOM / sizeof(uint64_t)]);
void wrap_leave(struct invocation *invocation);

/* Returns false if it needs memory that cannot be read, or divides by zero. */
bool expression_value(const struct thread *thread, const struct invocation *invocation, const char *code,
                      uint64_t *value);

static inline double as_real(uint64_t bits) {
  return ((union {
           uint64_t bits;
           double real;
         }){.bits = bits})
      .real;
}
static inline uint64_t as_bits(double real) {
  return ((union {
           double real;
           uint64_t bits;
         }){.real = real})
      .bits;
}

/* For code that has entered the probe. */
void actions_run(struct thread *thread, uint64_t now, const struct invocation *invocation, bool after);

void role_begin(struct thread *thread, struct invocation *invocation, const struct wrap_rule *rule);
void role_end(struct thread *thread, struct invocation *invocation, const struct wrap_rule *rule);
