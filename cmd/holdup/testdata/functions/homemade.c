/* One thread spins on a flag and then on a lock, while the other makes it wait. */
#include <holdup.h>
#include <pthread.h>

static int waiting, ready, lock;

static void await(int *place, int value) {
  while (__atomic_load_n(place, __ATOMIC_ACQUIRE) != value) continue;
}

static void *waiter(void *unused) {
  holdup_wait_begin(&ready);
  __atomic_store_n(&waiting, 1, __ATOMIC_RELEASE);
  await(&ready, 1);
  holdup_wait_end(&ready);
  holdup_lock_wait(&lock);
  __atomic_store_n(&waiting, 2, __ATOMIC_RELEASE);
  await(&lock, 0);
  holdup_lock_acquired(&lock);
  holdup_lock_release(&lock);
  return unused;
}

static void produce(void) {
  for (volatile long i = 0; i < 60000000; i++) continue;
  holdup_release(&ready);
  __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
}

static void hold(void) {
  for (volatile long i = 0; i < 60000000; i++) continue;
  holdup_lock_release(&lock);
  __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
}

int main(void) {
  pthread_t thread;
  lock = 1;
  holdup_lock_acquired(&lock);
  pthread_create(&thread, NULL, waiter, NULL);
  await(&waiting, 1);
  produce();
  await(&waiting, 2);
  hold();
  return pthread_join(thread, NULL);
}
