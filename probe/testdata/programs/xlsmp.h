/* A stand-in for IBM XL's SMP runtime: its entry points by name, with real threads behind them. Only the names
 * and the numbers of arguments are IBM's. It is xlsmp_runtime.c and xlsmp_pool.c, as a library or an archive. */
#pragma once

enum { XLSMP_THREADS = 2 };

typedef void (*xlsmp_chunk)(long first, long last);

int _xlsmpBarrier_TPO(long flags, long *unused);

/* Shares the iterations out, and returns when all are done. It checks that the other arguments are 5 to 10. */
int _xlsmpWSDoSetup_TPO(long flags, xlsmp_chunk chunk, long count, long chunk_size, long a5, long a6, long a7, long a8,
                        long a9, long a10);

/* Runs `body` on every thread of the pool, the caller as number 0. */
void xlsmp_parallel(void (*body)(int thread));

/* The rest is the runtime's own. */
int _xlsmp_DynamicChunkCall(xlsmp_chunk chunk, long first, long last, long a4, long a5);
int _xlsmpSyncWorkShareItemL2(_Atomic long *counter, long goal, long a3, long a4);
int _xlsmpSyncRegionItemL2Fence(_Atomic long *counter, long goal, long a3);
void xlsmp_share_loop(xlsmp_chunk chunk, long count, long chunk_size);
