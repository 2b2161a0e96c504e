/* Run with --paused. Annotations of each sort begin before the recording does, around a loop of others that end too. */
#include <holdup.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The probe answers these. */
uint64_t roctxRangeStartA(const char *) __attribute__((weak));
void roctxRangeStop(uint64_t) __attribute__((weak));
void Extrae_event(unsigned, unsigned long long) __attribute__((weak));

static sem_t begun, over;
static uint64_t range;

/* It does nothing while the recording is on. */
static void *sleep_through(void *unused) {
  holdup_enter("asleep");
  sem_post(&begun);
  sem_wait(&over);
  holdup_leave();
  roctxRangeStop(range);
  return unused;
}

/* It never wakes. The waits in its loop make the probe write each step, and take it back. */
static void *sleep_to_the_end(void *unseen) {
  holdup_enter("never wakes");
  for (int i = 0; i < 2000; i++) holdup_enter("nap"), usleep(0), holdup_leave();
  sem_post(&begun);
  if (unseen) holdup_enter("in a bare call"), syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
  for (;;) pause();
  return NULL;
}

/* With an argument, one thread sleeps where the probe cannot see it. */
int main(int count, char **arguments) {
  pthread_t sleeper;
  holdup_enter("solve");
  range = roctxRangeStartA("range");
  Extrae_event(1, 7);
  for (int i = 1; i < 20000; i++) {
    char name[32];
    snprintf(name, sizeof name, "step %d", i);
    uint64_t brief = roctxRangeStartA(name);
    holdup_enter(name), Extrae_event(2, i);
    holdup_leave(), Extrae_event(2, 0);
    roctxRangeStop(brief);
  }
  pthread_create(&sleeper, NULL, sleep_to_the_end, count > 1 ? arguments : NULL);
  sem_wait(&begun);
  usleep(100000);
  pthread_create(&sleeper, NULL, sleep_through, NULL);
  sem_wait(&begun);
  holdup_resume();
  usleep(30000);
  holdup_pause();
  Extrae_event(1, 0);
  holdup_leave();
  sem_post(&over);
  return pthread_join(sleeper, NULL);
}
