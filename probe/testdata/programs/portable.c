/* An ordinary threaded program, for any architecture or sanitizer. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long turn;

static void *player(void *side) {
  pthread_mutex_lock(&lock);
  for (int round = 0; round < 200; round++, turn++) {
    while (turn % 2 != (long)side) pthread_cond_wait(&changed, &lock);
    for (int i = 0; i < 200; i++) free(malloc(i * 64));
    pthread_cond_signal(&changed);
  }
  pthread_mutex_unlock(&lock);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, player, (void *)1);
  player(NULL);
  pthread_join(thread, NULL);
  printf("%s: %ld\n", "turns", turn);
}
