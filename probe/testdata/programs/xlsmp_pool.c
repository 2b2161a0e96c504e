/* The stand-in runtime's threads, which sleep between regions, and its loop scheduler. */
#include "xlsmp.h"
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t region_posted = PTHREAD_COND_INITIALIZER;
static void (*region_body)(int thread);
static long regions;
static _Atomic long parts_done;

static void *pool_thread(void *number) {
  for (long seen = 0;; seen++) {
    pthread_mutex_lock(&pool_lock);
    while (regions == seen) pthread_cond_wait(&region_posted, &pool_lock);
    pthread_mutex_unlock(&pool_lock);
    region_body((int)(long)number);
    parts_done++;
  }
  return NULL;
}

void xlsmp_parallel(void (*body)(int thread)) {
  pthread_t thread;
  for (long number = 1; !regions && number < XLSMP_THREADS; number++)
    if (pthread_create(&thread, NULL, pool_thread, (void *)number)) abort();
  pthread_mutex_lock(&pool_lock);
  region_body = body;
  regions++;
  pthread_cond_broadcast(&region_posted);
  pthread_mutex_unlock(&pool_lock);
  body(0);
  _xlsmpSyncRegionItemL2Fence(&parts_done, regions * (XLSMP_THREADS - 1), 3);
}

/* Each thread ends a loop with one ticket that is past its chunks, so the counters never need a reset. */
void xlsmp_share_loop(xlsmp_chunk chunk, long count, long chunk_size) {
  static _Atomic long tickets, arrivals;
  static __thread long first_ticket, loops;
  for (long first; (first = (tickets++ - first_ticket) * chunk_size) < count;)
    _xlsmp_DynamicChunkCall(chunk, first, first + chunk_size < count ? first + chunk_size : count, 4, 5);
  first_ticket += (count + chunk_size - 1) / chunk_size + XLSMP_THREADS;
  arrivals++;
  _xlsmpSyncWorkShareItemL2(&arrivals, ++loops * XLSMP_THREADS, 3, 4);
}
