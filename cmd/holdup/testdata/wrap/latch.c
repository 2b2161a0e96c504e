/* With -DLIBRARY it is a lock that gives up after so many tries. The program shares one with its child. */
#include "../planted/work.h"
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int latch_take(atomic_int *latch, long tries);
void latch_drop(atomic_int *latch);

#ifdef LIBRARY
int latch_take(atomic_int *latch, long tries) {
  while (tries--)
    if (!atomic_exchange(latch, 1)) return 0;
  return -1;
}
void latch_drop(atomic_int *latch) { *latch = 0; }
#else
WORK(culprit)

int main(void) {
  atomic_int *latch = mmap(NULL, 2 * sizeof *latch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  atomic_int *timeouts = latch + 1;
  latch_take(latch, 1);
  if (!fork()) {
    while (latch_take(latch, 1000000)) ++*timeouts;
    latch_drop(latch);
    return 0;
  }
  while (!*timeouts) {
  }
  culprit(150);
  latch_drop(latch);
  wait(NULL);
}
#endif
