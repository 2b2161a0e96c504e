// Programs with one known bottleneck each. Usage: threads CASE
// Work is measured in CPU time and is long beside a scheduler's delays, so a busy machine changes no ranking.
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "work.h"

WORK(culprit)
WORK(decoy)

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER, log_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t step;
static sem_t first, second;
static int produced;

static void beside(void *(*other)(void *), void (*own)(void)) {
  pthread_t thread;
  pthread_create(&thread, NULL, other, NULL);
  own();
  pthread_join(thread, NULL);
}

static void *lock_victim(void *unused) {
  sem_wait(&first);
  pthread_mutex_lock(&table_lock);
  pthread_mutex_unlock(&table_lock);
  decoy(400);
  return unused;
}

static void lock_holder(void) {
  pthread_mutex_lock(&table_lock);
  sem_post(&first);
  culprit(300);
  pthread_mutex_unlock(&table_lock);
  decoy(400);
}

static void *early(void *unused) {
  decoy(200);
  pthread_barrier_wait(&step);
  return unused;
}

// It is in the decoy while the other waits, but that is not what made it late.
static void late(void) {
  culprit(400);
  decoy(200);
  pthread_barrier_wait(&step);
}

static void *consumer(void *unused) {
  pthread_mutex_lock(&table_lock);
  while (!produced) pthread_cond_wait(&changed, &table_lock);
  pthread_mutex_unlock(&table_lock);
  decoy(400);
  return unused;
}

static void producer(void) {
  culprit(300);
  pthread_mutex_lock(&table_lock);
  produced = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&table_lock);
  decoy(400);
}

// Its time runs out at once, but it cannot return until it has the mutex again.
static void *impatient(void *unused) {
  struct timespec soon;
  pthread_mutex_lock(&table_lock);
  sem_post(&first);
  clock_gettime(CLOCK_REALTIME, &soon);
  soon.tv_sec += (soon.tv_nsec += 20000000) / 1000000000;
  soon.tv_nsec %= 1000000000;
  while (!produced) pthread_cond_timedwait(&changed, &table_lock, &soon);
  pthread_mutex_unlock(&table_lock);
  return unused;
}

static void hog(void) {
  sem_wait(&first);
  pthread_mutex_lock(&table_lock);
  culprit(400);
  produced = 1;
  pthread_mutex_unlock(&table_lock);
}

static void *relay(void *unused) {
  sem_wait(&first);
  sem_post(&second);
  return unused;
}

static void *root(void *unused) {
  culprit(300);
  sem_post(&first);
  return unused;
}

static void await_relay(void) { sem_wait(&second); }
static void chain(void) { beside(root, await_relay); }

static void *draw(void *unused) {
  for (int i = 0; i < 4000000; i++) rand();
  return unused;
}

static void draw_too(void) { draw(NULL); }

static void *audit(void *unused) {
  pthread_mutex_lock(&log_lock);
  pthread_barrier_wait(&step);
  pthread_mutex_lock(&table_lock);
  return unused;
}

static void transfer(void) {
  pthread_mutex_lock(&table_lock);
  pthread_barrier_wait(&step);
  pthread_mutex_lock(&log_lock);
}

// glibc makes a mutex's word 2 just before a thread sleeps on it.
static void *announce_deadlock(void *unused) {
  while (*(volatile int *)&table_lock != 2 || *(volatile int *)&log_lock != 2) usleep(1000);
  puts("stuck");
  fflush(stdout);
  return unused;
}

static void deadlock(void) { beside(audit, transfer); }

static void listen_for_requests(void) {
  poll(NULL, 0, 500);
  sem_post(&first);
}

static void on_alarm(int number) { culprit(number == SIGALRM ? 15 : 0); }

static void work_in_handler(void) {
  signal(SIGALRM, on_alarm);
  for (int tick = 0; tick < 10; tick++) ualarm(20000, 0), usleep(100000);
}

// The main thread's wait is interrupted again and again, and still has its cause.
static void *ring_and_post(void *unused) {
  signal(SIGALRM, on_alarm);
  for (int tick = 0; tick < 10; tick++) decoy(40), tgkill(getpid(), getpid(), SIGALRM);
  decoy(40);
  sem_post(&first);
  return unused;
}

static void wait_through_handlers(void) { sem_wait(&first); }

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  pthread_barrier_init(&step, NULL, 2);
  sem_init(&first, 0, 0);
  sem_init(&second, 0, 0);
  if (!strcmp(name, "mutex")) beside(lock_victim, lock_holder);
  else if (!strcmp(name, "barrier")) beside(early, late);
  else if (!strcmp(name, "condition")) beside(consumer, producer);
  else if (!strcmp(name, "semaphore")) beside(relay, chain);
  else if (!strcmp(name, "timeout")) beside(impatient, hog);
  else if (!strcmp(name, "rand")) beside(draw, draw_too);
  else if (!strcmp(name, "deadlock")) beside(announce_deadlock, deadlock);
  else if (!strcmp(name, "server")) beside(relay, listen_for_requests);
  else if (!strcmp(name, "handler")) work_in_handler();
  else if (!strcmp(name, "handler-in-wait")) beside(ring_and_post, wait_through_handlers);
  else return 2;
}
