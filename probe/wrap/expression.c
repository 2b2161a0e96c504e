/* Works out a module's C expressions, which internal/wrap/cdecl has compiled for a stack machine. An instruction is
 * one character and a hexadecimal operand. Values are 64-bit integers, or the bits of doubles. */
#include "invocation.h"

enum { DEPTH = 16 };
enum arithmetic { UNSIGNED, SIGNED, REAL };

static bool load(const struct thread *thread, uint64_t *value, size_t size) {
  const uint8_t *bytes = (const void *)*value;
  if (!bytes || readable_bytes(thread, *value, size) < size) return false;
  for (*value = 0; size--;) *value = *value << 8 | bytes[size];
  return true;
}

static uint64_t combine_reals(char operation, double a, double b) {
  switch (operation) {
  case '+': return as_bits(a + b);
  case '-': return as_bits(a - b);
  case '*': return as_bits(a * b);
  case '/': return as_bits(a / b);
  case '<': return a < b;
  case '[': return a <= b;
  default: return a == b;
  }
}

static uint64_t combine_integers(char operation, bool is_signed, uint64_t a, uint64_t b) {
  /* The one signed quotient that overflows would trap. */
  if (is_signed && b == UINT64_MAX && (operation == '/' || operation == '%')) return operation == '/' ? -a : 0;
  switch (operation) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return is_signed ? (uint64_t)((int64_t)a / (int64_t)b) : a / b;
  case '%': return is_signed ? (uint64_t)((int64_t)a % (int64_t)b) : a % b;
  case '&': return a & b;
  case '|': return a | b;
  case '^': return a ^ b;
  case '{': return a << b % 64;
  case '}': return is_signed ? (uint64_t)((int64_t)a >> b % 64) : a >> b % 64;
  case '<': return is_signed ? (int64_t)a < (int64_t)b : a < b;
  case '[': return is_signed ? (int64_t)a <= (int64_t)b : a <= b;
  default: return a == b;
  }
}

static uint64_t convert(char operation, uint64_t operand, uint64_t value) {
  uint64_t spare_bits = -operand % 64;
  switch (operation) {
  case 'X': return (uint64_t)((int64_t)(value << spare_bits) >> spare_bits);
  case 'Z': return value << spare_bits >> spare_bits;
  case 'W':
    return as_bits(((union {
                     uint32_t bits;
                     float real;
                   }){.bits = value})
                       .real);
  case 'F': return as_bits(operand == SIGNED ? (double)(int64_t)value : (double)value);
  default: return (uint64_t)(int64_t)as_real(value);
  }
}

bool expression_value(const struct thread *thread, const struct invocation *invocation, const char *code,
                      uint64_t *value) {
  uint64_t stack[DEPTH + 1], *top = stack;
  *top = 0;
  // NOLINTBEGIN(clang-analyzer-core.*): the compiler has checked the depth
  while (*code) {
    char operation = *code++;
    uint64_t operand = take_hex(&code);
    switch (operation) {
    case 'A': *++top = invocation->words[operand]; break;
    case 'S': *++top = base_of(invocation) + operand; break;
    case 'K': *++top = operand; break;
    case '?': code += *top-- ? 0 : operand; break;
    case ':': code += operand; break;
    case 'L':
      if (!load(thread, top, operand)) return false;
      break;
    case 'X':
    case 'Z':
    case 'W':
    case 'F':
    case 'I': *top = convert(operation, operand, *top); break;
    default:
      top--;
      if (operand == REAL) *top = combine_reals(operation, as_real(top[0]), as_real(top[1]));
      else if (top[1] || (operation != '/' && operation != '%'))
        *top = combine_integers(operation, operand, top[0], top[1]);
      else return false;
    }
  }
  *value = *top;
  // NOLINTEND(clang-analyzer-core.*)
  return true;
}
