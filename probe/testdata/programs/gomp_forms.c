/* Every way to start a region or a task, for C and C++. Each prints what it computed. */
#include "cases.h"
#include <omp.h>

enum { N = 100 };
static long cells[N];

#define PRAGMA(text) _Pragma(#text)
#define LOOP(type) for (type i = 3; i < N; i += 2)

static void report(const char *what) {
  unsigned long sum = 0;
  for (int i = 0; i < N; i++) sum = sum * 31 + cells[i], cells[i] = 0;
  printf("%s %lu\n", what, sum);
}

#define SCHEDULED(...)                                                                                                 \
  PRAGMA(omp parallel for schedule(__VA_ARGS__))                                                                       \
  LOOP(long) cells[i] += i;                                                                                            \
  report(#__VA_ARGS__)

CASE(loops) {
  SCHEDULED(static, 3);
  SCHEDULED(dynamic, 3);
  SCHEDULED(guided, 3);
  SCHEDULED(runtime);
  SCHEDULED(monotonic : dynamic, 3);
  SCHEDULED(monotonic : guided, 3);
  SCHEDULED(monotonic : runtime);
  SCHEDULED(nonmonotonic : runtime);
#pragma omp parallel sections
  {
    cells[0]++;
#pragma omp section
    cells[1]++;
  }
  report("sections");
}

static volatile unsigned long long wide_end = N;

#define ORDERED(type, end, kind)                                                                                       \
  PRAGMA(omp parallel for ordered schedule(kind))                                                                      \
  for (type i = 0; i < (end); i++)                                                                                     \
    if (i % 3) {                                                                                                       \
      PRAGMA(omp ordered) cells[i] = ++cells[0];                                                                       \
    }                                                                                                                  \
  report(#kind)
#define ORDERED_BOTH(kind)                                                                                             \
  ORDERED(int, N, kind);                                                                                               \
  ORDERED(unsigned long long, wide_end, kind)

CASE(ordered) {
  ORDERED_BOTH(static);
  ORDERED_BOTH(dynamic);
  ORDERED_BOTH(guided);
  ORDERED_BOTH(runtime);
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (unsigned long long i = 1; i < wide_end / 10; i++)
    for (int j = 0; j < 10; j++) {
#pragma omp ordered depend(sink : i - 1, j)
      cells[i * 10 + j] = cells[i * 10 + j - 10] + j;
#pragma omp ordered depend(source)
    }
  report("doacross");
}

CASE(reductions) {
  long sum = 0;
  long double wide = 0;
#pragma omp parallel reduction(task, + : sum)
  {
#pragma omp task in_reduction(+ : sum)
    sum++;
  }
#pragma omp parallel
  {
#pragma omp for reduction(task, + : sum)
    LOOP(int) {
#pragma omp task in_reduction(+ : sum)
      sum += i;
    }
#pragma omp single
#pragma omp taskloop reduction(+ : sum)
    LOOP(int) sum += i;
#pragma omp atomic
    wide += 1;
  }
  printf("%ld %Lg\n", sum, wide);
}

CASE(cancellation) {
  CHECK(omp_get_cancellation());
#pragma omp parallel
  {
#pragma omp for schedule(dynamic)
    LOOP(int) {
#pragma omp cancel for
      cells[i]++;
    }
#pragma omp sections
    {
      {
#pragma omp cancel sections
        cells[0]++;
      }
    }
#pragma omp cancel parallel if (omp_get_thread_num() == 0)
#pragma omp barrier
    cells[1]++;
  }
  report("cancelled");
}

struct __attribute__((aligned(256))) block {
  long value;
#ifdef __cplusplus
  block() : value(1) {}
  block(const block &other) : value(other.value + 1) {}
#endif
};

CASE(tasks) {
  struct block block;
  omp_event_handle_t event;
  block.value = 5;
#pragma omp parallel
#pragma omp single
  {
    LOOP(int) {
#pragma omp task firstprivate(block) depend(inout : cells[0]) priority(i)
      cells[0] = cells[0] * 3 % 1009 + i + block.value;
    }
#pragma omp task detach(event) depend(out : cells[1])
    cells[1] = 1, omp_fulfill_event(event);
#pragma omp task depend(inout : cells[1])
#pragma omp parallel num_threads(1)
    cells[1] *= 7;
#pragma omp taskloop grainsize(4) firstprivate(block)
    LOOP(int) cells[i] = i + block.value;
#pragma omp taskloop nogroup
    for (unsigned long long i = 2; i < wide_end; i += 2) cells[i] = (long)i;
  }
  report("tasks");
}
