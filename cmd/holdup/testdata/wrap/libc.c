/* Calls functions that the probe wraps, that it calls itself, and that glibc chooses at load time. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t done;

static void *run(void *text) {
  for (int i = 0; i < 10; i++) pthread_mutex_lock(&lock), pthread_mutex_unlock(&lock);
  printf("%zu %g\n", strlen(text), 0.5);
  sem_post(&done);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, run, "text");
  sem_wait(&done);
  pthread_join(thread, NULL);
  return usleep(1000);
}
