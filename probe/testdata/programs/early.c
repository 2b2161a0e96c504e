/* A library whose constructor runs before the probe's. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock;

static void *early_thread(void *unused) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  return unused;
}

__attribute__((constructor)) static void early(void) {
  pthread_t thread;
  pthread_mutex_lock(&lock);
  usleep(1);
  printf("early: %d\n", pthread_create(&thread, NULL, early_thread, NULL));
  pthread_mutex_unlock(&lock);
  pthread_join(thread, NULL);
}
