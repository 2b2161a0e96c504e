/* `many_calls COUNT` calls one function that often, at a pace that a recorder can follow. */
#include "await_room.h"

__attribute__((noinline)) void step(void) { __asm__ volatile(""); }

int main(int count, char **arguments) {
  puts("ready");
  fflush(stdout);
  for (long left = atol(arguments[count - 1]); left; left--) {
    if (left % 10000 == 0) await_room(1 << 20);
    step();
  }
}
