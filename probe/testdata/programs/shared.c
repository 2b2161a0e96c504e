/* Objects that two processes share. */
#include "cases.h"
#include <sys/mman.h>

static struct objects {
  pthread_mutex_t lock;
  pthread_rwlock_t rwlock;
  pthread_cond_t changed;
  sem_t semaphore;
  volatile int step;
} * shared;

static void map_objects(int fd, void *address) {
  CHECK(!ftruncate(fd, sizeof *shared));
  shared = mmap(address, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | (address ? MAP_FIXED : 0), fd, 0);
}

static void wait_for_each(void) {
  shared->step = 1, pthread_mutex_lock(&shared->lock);
  shared->step = 2, pthread_rwlock_rdlock(&shared->rwlock);
  shared->step = 3, pthread_cond_wait(&shared->changed, &shared->lock);
  shared->step = 4, sem_wait(&shared->semaphore);
}

static void await_step(pid_t child, int step) {
  while (shared->step != step) nap();
  await_asleep(child);
}

CASE(across_processes) {
  pthread_mutexattr_t lock;
  pthread_rwlockattr_t rwlock;
  pthread_condattr_t changed;
  int fd = memfd_create("objects", 0);
  map_objects(fd, NULL);
  pthread_mutexattr_init(&lock), pthread_mutexattr_setpshared(&lock, 1), pthread_mutex_init(&shared->lock, &lock);
  pthread_rwlockattr_init(&rwlock), pthread_rwlockattr_setpshared(&rwlock, 1);
  pthread_rwlock_init(&shared->rwlock, &rwlock);
  pthread_condattr_init(&changed), pthread_condattr_setpshared(&changed, 1),
      pthread_cond_init(&shared->changed, &changed);
  sem_init(&shared->semaphore, 1, 0);
  pthread_mutex_lock(&shared->lock);
  pthread_rwlock_wrlock(&shared->rwlock);
  pid_t child = fork();
  if (!child) map_objects(fd, NULL), wait_for_each(), _exit(0); /* at another address */
  await_step(child, 1), pthread_mutex_unlock(&shared->lock);
  await_step(child, 2), pthread_rwlock_unlock(&shared->rwlock);
  await_step(child, 3), pthread_cond_signal(&shared->changed);
  await_step(child, 4), sem_post(&shared->semaphore);
  reap(child);
}

CASE(address_reused) {
  for (int i = 0; i < 2; i++) {
    map_objects(memfd_create("objects", 0), shared);
    sem_init(&shared->semaphore, 1, 0);
    sem_post(&shared->semaphore);
    munmap(shared, sizeof *shared);
  }
}
