/* A library with a runtime of its own, as a Python wheel has. Its results are wrong if two runtimes share it. */
#include <omp.h>

static int entries;

/* Optimised, this and take_lock end in a tail call. */
void enter_critical(void) {
#pragma omp critical
  entries++;
}

#ifdef ONLY_WRAPPED /* so that nothing shows which runtime the library is bound to */
void take_lock(void) {}

int team_size(void) {
  int members = 0;
#pragma omp parallel num_threads(2)
#pragma omp atomic
  members++;
  return members;
}
#else
static omp_lock_t lock;

__attribute__((constructor)) static void make_lock(void) { omp_init_lock(&lock); }

void take_lock(void) {
  omp_set_lock(&lock);
  entries++;
  omp_unset_lock(&lock);
}

int team_size(void) {
  int members = 0;
  omp_set_num_threads(2);
#pragma omp parallel
  {
#pragma omp task
#pragma omp atomic
    members += omp_get_num_threads();
#pragma omp barrier
  }
  return members / 2;
}
#endif
