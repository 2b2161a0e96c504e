/* The entry points. Their callers are in other files, since the linker's --wrap sees no call within one. */
#include "xlsmp.h"
#include <stdlib.h>

static void spin_until(_Atomic long *counter, long goal) {
  while (*counter < goal) continue;
}

int _xlsmpBarrier_TPO(long flags, long *unused) {
  static _Atomic long arrivals;
  (void)unused;
  spin_until(&arrivals, (arrivals++ / XLSMP_THREADS + 1) * XLSMP_THREADS);
  return (int)flags;
}

int _xlsmpWSDoSetup_TPO(long flags, xlsmp_chunk chunk, long count, long chunk_size, long a5, long a6, long a7, long a8,
                        long a9, long a10) {
  if (a5 != 5 || a6 != 6 || a7 != 7 || a8 != 8 || a9 != 9 || a10 != 10) abort();
  xlsmp_share_loop(chunk, count, chunk_size);
  return (int)flags;
}

int _xlsmp_DynamicChunkCall(xlsmp_chunk chunk, long first, long last, long a4, long a5) {
  if (a4 != 4 || a5 != 5) abort();
  chunk(first, last);
  return 0;
}

int _xlsmpSyncWorkShareItemL2(_Atomic long *counter, long goal, long a3, long a4) {
  if (a3 != 3 || a4 != 4) abort();
  spin_until(counter, goal);
  return 0;
}

int _xlsmpSyncRegionItemL2Fence(_Atomic long *counter, long goal, long a3) {
  if (a3 != 3) abort();
  spin_until(counter, goal);
  return 0;
}
