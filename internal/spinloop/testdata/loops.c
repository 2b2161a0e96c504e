/* Loops whose names say what they are. It includes no header of libc's, so that it builds for any machine. */
#include <stdatomic.h>
#include <stdbool.h>

struct time {
  long seconds, nanos;
};
int clock_gettime(int, struct time *), sched_yield(void), usleep(unsigned);
int pthread_mutex_trylock(void *), pthread_spin_trylock(void *), pthread_mutex_unlock(void *);
void consume(long), publish(void *);

static inline void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __asm__ volatile("yield");
#endif
}

static double now(void) {
  struct time t;
  clock_gettime(1, &t);
  return (double)t.seconds + (double)t.nanos * 1e-9;
}

atomic_int flag, arrived, phase, lock, next_ticket, serving;
volatile int plain_flag;
volatile double progress;
long turns;

struct ring {
  atomic_ulong head, tail;
  unsigned long size;
  long items[64];
};

struct node {
  struct node *next;
  long key;
  int skip, count;
};

void spin_flag(void) {
  while (!flag) continue;
}

void spin_volatile(void) {
  while (!plain_flag) continue;
}

void spin_pause(void) {
  while (!atomic_load_explicit(&flag, memory_order_acquire)) relax();
}

void spin_on_double(double wanted) {
  while (progress < wanted) continue;
}

void spin_either(void) {
  while (!flag && !plain_flag) continue;
}

void spin_barrier(int party) {
  int seen = phase;
  if (++arrived == party) arrived = 0, phase = seen + 1;
  else
    while (phase == seen) continue;
}

void spin_neighbour(volatile int *flags, int me) {
  while (flags[me - 1] == 0) atomic_thread_fence(memory_order_seq_cst);
}

void spin_own_node(void) {
  atomic_int granted = 0;
  publish(&granted);
  while (!granted) continue;
}

void spin_ticket(void) {
  int mine = atomic_fetch_add(&next_ticket, 1);
  while (serving != mine) continue;
}

bool spin_bounded(void) {
  for (int i = 0; i < 100000; i++)
    if (flag) return true;
  return false;
}

void spin_bounded_often(int rounds, int limit) {
  for (int round = 0; round < rounds; round++) {
    int tries = 0;
    while (phase != round && tries < limit) tries++;
    consume(tries);
  }
}

void spin_then_sleep(void) {
  for (int tries = 1; !flag; tries++)
    if (tries % 1000 == 0) usleep(50);
}

void spin_yield(void) {
  while (!flag) sched_yield();
}

void spin_until_deadline(double deadline) {
  while (!flag && now() < deadline) continue;
}

void spin_counting_turns(void) {
  while (!flag) turns++, relax();
}

void spin_back_off(void) {
  for (int delay = 1; !flag; delay = delay < 1024 ? 2 * delay : delay)
    for (int i = 0; i < delay; i++) relax();
}

void spin_consumer(struct ring *ring) {
  for (;;) {
    while (ring->head == ring->tail) continue;
    consume(ring->items[ring->head++ % 64]);
  }
}

void spin_producer(struct ring *ring, long item) {
  while ((ring->tail + 1) % ring->size == ring->head) continue;
  ring->items[ring->tail] = item;
}

static bool is_empty(struct ring *ring) { return ring->head == ring->tail; }

void spin_through_helper(struct ring *ring) {
  while (is_empty(ring)) continue;
}

void spin_test_and_test_and_set(void) {
  while (atomic_exchange(&lock, 1))
    while (lock) continue;
}

void spin_test_and_set_pause(void) {
  while (atomic_exchange(&lock, 1)) relax();
}

void spin_trylock_pause(void *mutex) {
  while (pthread_mutex_trylock(mutex)) relax();
}

void try_test_and_set(void) {
  while (atomic_exchange(&lock, 1)) continue;
}

void try_flag(atomic_flag *taken) {
  while (atomic_flag_test_and_set(taken)) continue;
}

void try_compare_and_swap(void) {
  for (int unlocked = 0; !atomic_compare_exchange_weak(&lock, &unlocked, 1);) unlocked = 0;
}

void try_mutex(void *mutex) {
  while (pthread_mutex_trylock(mutex)) continue;
}

void try_spin_lock(void *spin_lock) {
  while (pthread_spin_trylock(spin_lock) != 0) continue;
}

void atomic_count(int count) {
  for (int i = 0; i < count; i++) arrived++;
}

void atomic_sum(_Atomic double *sum, double term) {
  for (double seen = *sum; !atomic_compare_exchange_weak(sum, &seen, seen + term);) continue;
}

void atomic_maximum(int value) {
  for (int seen = phase; seen < value && !atomic_compare_exchange_weak(&phase, &seen, value);) continue;
}

void atomic_claim(int count) {
  while (atomic_fetch_add(&next_ticket, 1) < count) continue;
}

struct node *work_chase(struct node *node) {
  while (node->next) node = node->next;
  return node;
}

int work_find_root(volatile int *parent, int at) {
  while (parent[at] != at) at = parent[at];
  return at;
}

int work_search(const long *keys, long key) {
  int at = 0;
  while (keys[at] != key) at++;
  return at;
}

struct node *work_probe(struct node *table, int size, int at, long key) {
  while (table[at].key && table[at].key != key)
    if (++at >= size) at = 0;
  return &table[at];
}

int work_search_until_stopped(const long *keys, long key) {
  int at = 0;
  while (!flag && keys[at] != key) at++;
  return at;
}

long work_reduce(volatile long *term, volatile struct node *node) {
  long sum = 0;
  for (int i = 0; i < node->count; i++) sum += *term;
  return sum;
}

void work_if_enabled(volatile struct node *node, long *out) {
  for (int i = 0; i < node->count; i++)
    if (node->skip) out[i] = i;
}

void work_mostly_skipped(volatile struct node *node, long *out) {
  for (int i = 0; i < node->count; i++) {
    if (node->skip) consume(i);
    if (node->key) out[i] = 0;
    if (!node->next) break;
  }
}

void work_scan_until_stopped(const long *keys) {
  while (!flag)
    for (int at = 0; at < 9973; at++)
      if (keys[at] < 0) return;
}

double work_until_stopped(double x) {
  while (!flag) x = x * 0.999 + 1;
  return x;
}

unsigned long work_random_until_stopped(unsigned long x) {
  while (!flag) x ^= x << 13, x ^= x >> 7, x ^= x << 17;
  return x;
}

void work_count_until_stopped(volatile long *count) {
  while (!flag) ++*count;
}

void work_call_until_stopped(void) {
  while (!flag) consume(1);
}

void work_delay(void) {
  for (volatile int i = 0; i < 9000;) i = i + 1;
}

void work_by_the_clock(void) {
  while (now() < progress) continue;
}

void work_by_the_clock_itself(void) {
  struct time t;
  do clock_gettime(1, &t);
  while (t.nanos < turns);
}

void work_count_down(volatile int *left) {
  while (*left > 0) --*left;
}

void work_while_free(void *mutex) {
  while (!pthread_mutex_trylock(mutex)) pthread_mutex_unlock(mutex);
}

void work_sleep(void) {
  while (!flag) usleep(1000);
}
