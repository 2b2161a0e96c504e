/* A library whose work is in a function that it does not export. WORK is that function's name. */
#include <time.h>

static __attribute__((noinline)) void WORK(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
    for (volatile int i = 0; i < 100000; i++) {
    }
}

#ifdef AT_EXIT
__attribute__((destructor))
#endif
void run(void) {
  WORK();
}

int main(void) { run(); }
