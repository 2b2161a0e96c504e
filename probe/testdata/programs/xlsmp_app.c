/* What XL would make of two OpenMP programs. In both, `culprit` holds a thread up and `decoy` does not. */
#include "cases.h"
#include "xlsmp.h"

enum { ROUNDS = 10 };

#define BURN(millis)                                                                                                   \
  FOR_CPU_MILLIS(millis)                                                                                               \
  for (volatile int i = 0; i < 50000; i = i + 1) continue

static NOINLINE void culprit(void) { BURN(30); }
static NOINLINE void decoy(void) { BURN(10); }

static void meet_in_barrier(int thread) {
  for (int round = 0; round < ROUNDS; round++) {
    decoy();
    if (round % XLSMP_THREADS == thread) culprit();
    CHECK(_xlsmpBarrier_TPO(round, NULL) == round);
  }
}

CASE(barrier) { xlsmp_parallel(meet_in_barrier); }

/* The slow iteration comes last, when the other thread has nothing left to take. */
static void rows(long first, long last) {
  for (long row = first; row < last; row++) row < XLSMP_THREADS ? decoy() : culprit();
}

static void share_rows(int thread) {
  (void)thread;
  for (int round = 0; round < ROUNDS; round++)
    CHECK(_xlsmpWSDoSetup_TPO(round, rows, XLSMP_THREADS + 1, 1, 5, 6, 7, 8, 9, 10) == round);
}

CASE(chunks) { xlsmp_parallel(share_rows); }
