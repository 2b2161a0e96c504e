/* With -DLIBRARY it is a home-made lock and signal, which spin and so look like work. */
#include "../planted/work.h"
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct turnstile {
  atomic_int next, serving;
};
void turnstile_enter(struct turnstile *turnstile), turnstile_exit(struct turnstile *turnstile);
int turnstile_try(struct turnstile *turnstile);
void flag_await(int spins, atomic_int *flag), flag_raise(atomic_int *flag);

#ifdef LIBRARY
void turnstile_enter(struct turnstile *turnstile) {
  for (int ticket = turnstile->next++; turnstile->serving != ticket;) {
  }
}
int turnstile_try(struct turnstile *turnstile) {
  int ticket = turnstile->serving;
  return atomic_compare_exchange_strong(&turnstile->next, &ticket, ticket + 1);
}
void turnstile_exit(struct turnstile *turnstile) { turnstile->serving++; }
void flag_await(int spins, atomic_int *flag) {
  while (!*flag) spins++;
}
void flag_raise(atomic_int *flag) { *flag = 1; }
#else
WORK(culprit)
WORK(innocent)

static struct turnstile gate;
static atomic_int arrived, done;

static void *second(void *mode) {
  arrived = 1;
  if (!strcmp(mode, "signal")) return flag_await(0, &done), NULL;
  if (!turnstile_try(&gate)) turnstile_enter(&gate);
  turnstile_exit(&gate);
  return NULL;
}

int main(int count, char **arguments) {
  for (int i = 0; i < 1000; i++) turnstile_enter(&gate), turnstile_exit(&gate);
  if (count < 2) return 0;
  pthread_t thread;
  turnstile_try(&gate);
  pthread_create(&thread, NULL, second, arguments[1]);
  while (!arrived) {
  }
  culprit(150);
  turnstile_exit(&gate);
  flag_raise(&done);
  innocent(20);
  pthread_join(thread, NULL);
}
#endif
