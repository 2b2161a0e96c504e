/* Uses CPU time in the way that its argument names. The first ways get past every wrapper, and the others are healthy.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Runs until the calling thread has used this much CPU time in all. */
static void burn(long milliseconds) {
  for (struct timespec used = {0}; used.tv_sec * 1000 + used.tv_nsec / 1000000 < milliseconds;) {
    for (volatile int i = 0; i < 100000; i++) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
}

static volatile int done;

static void *work(void *stay) {
  burn(150);
  done = 1;
  if (stay) syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
  return NULL;
}

static void *nothing(void *unused) { return unused; }

static void *spin(void *lock) {
  pthread_spin_lock(lock);
  return NULL;
}

static void *only_sleep(void *unused) {
  done = 1;
  syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
  return unused;
}

static void start_unseen_thread(void *(*routine)(void *), void *stay) {
  __typeof__(&pthread_create) create = dlsym(dlopen(LIBPTHREAD_SO, RTLD_LAZY), "pthread_create");
  pthread_t thread;
  create(&thread, NULL, routine, stay);
  while (!done) usleep(1000);
  usleep(100000); /* It has the time to fall asleep. */
}

/* The child's program gets no environment, and so no probe. */
static void run_unseen_process(char *self) {
  if (!fork()) syscall(SYS_execve, self, (char *[]){self, "burn", NULL}, (char *[]){NULL});
  wait(NULL);
}

static void exit_while_spinning(void) {
  static pthread_spinlock_t lock;
  pthread_t thread;
  pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
  pthread_spin_lock(&lock);
  pthread_create(&thread, NULL, spin, (void *)&lock);
  burn(100);
}

static void run_threads(int count, void *(*routine)(void *)) {
  for (pthread_t thread; count--; pthread_join(thread, NULL)) pthread_create(&thread, NULL, routine, NULL);
}

static void *churn(void *unused) {
  for (pthread_t thread;;)
    if (!pthread_create(&thread, NULL, nothing, NULL)) pthread_detach(thread);
  return unused;
}

static void exit_while_threads_come_and_go(void) {
  pthread_t thread;
  for (int i = 0; i < 3; i++) pthread_create(&thread, NULL, churn, NULL);
  usleep(3000);
}

/* Each child lives a little longer than the last, so some die at every step of the probe's start. */
static void kill_children(void) {
  for (int micros = 0; micros < 600; micros += 6) {
    pid_t child = fork();
    if (child < 0) exit(1);
    while (!child) pause();
    usleep(micros);
    kill(child, SIGKILL);
    wait(NULL);
  }
}

int main(int count, char **arguments) {
  const char *way = arguments[count - 1];
  if (!strcmp(way, "thread")) start_unseen_thread(work, NULL);
  if (!strcmp(way, "lasting-thread")) start_unseen_thread(work, arguments);
  if (!strcmp(way, "idle-thread")) run_threads(50, nothing), start_unseen_thread(only_sleep, NULL);
  if (!strcmp(way, "only-idle-thread")) start_unseen_thread(only_sleep, NULL);
  if (!strcmp(way, "process")) run_unseen_process(arguments[0]);

  if (!strcmp(way, "burn")) burn(150);
  if (!strcmp(way, "killed")) exit_while_spinning(), raise(SIGTERM);
  if (!strcmp(way, "spinning")) exit_while_spinning();
  if (!strcmp(way, "many-threads")) run_threads(5000, nothing);
  if (!strcmp(way, "kill-children")) kill_children();
  if (!strcmp(way, "churn")) exit_while_threads_come_and_go();
  if (!strcmp(way, "exec")) run_threads(1, work), execl("/bin/true", "true", NULL);
  if (!strcmp(way, "memory")) done = *(char *)memset(malloc(1 << 29), 1, 1 << 29);
  if (!strcmp(way, "daemon")) burn(150), daemon(1, 0);
}
