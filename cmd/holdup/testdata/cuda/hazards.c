/* Programs for the stand-in's calculated device. Usage: hazards NAME [ARGUMENT] */
#define _GNU_SOURCE
#include "standin.h"
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef WITH_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)0
#define nvtxRangePop() (void)0
#endif

static const char *argument;

static void run_and_wait(const char *kernel) {
  cudaLaunchKernel(kernel, MILLISECOND, 0);
  cudaDeviceSynchronize();
}

static __attribute__((noipa)) void compute(uint64_t nanos) {
  for (uint64_t until = nanos_of(CLOCK_THREAD_CPUTIME_ID) + nanos; nanos_of(CLOCK_THREAD_CPUTIME_ID) < until;)
    for (volatile int i = 0; i < 10000; i++) {
    }
}

static void one(void) {
  nvtxRangePushA("step");
  run_and_wait("only");
  nvtxRangePop();
}

static void every_call(void) {
  cudaMemcpy(4000000, PLACE_PAGEABLE, PLACE_DEVICE);
  cudaMemcpy(3000000, PLACE_MANAGED, PLACE_PINNED);
  cudaMemsetAsync(100, 1);
  cudaMemcpyPeerAsync(200, 1);
  REQUIRE(cudaLaunchKernel(NULL, 0, 0));
  cuLaunchKernel("by_driver", MILLISECOND, 1);
  cudaEventRecord(3, 1);
  cudaStreamWaitEvent(2, 3);
  cudaEventSynchronize(3);
  cudaEventQuery(3);
  cudaStreamBeginCapture();
  cudaLaunchKernel("node", MILLISECOND, 2);
  cudaLaunchKernel("node", MILLISECOND, 2);
  cudaStreamEndCapture();
  cudaGraphLaunch(2);
  cudaStreamSynchronize(2);
  cudaDeviceSynchronize();
}

/* The launches behind the queue's length wait for the first kernel. */
static void full_queue(void) {
  cudaLaunchKernel("long", 600 * MILLISECOND, 0);
  for (int i = 0; i < 1100; i++) cudaLaunchKernel("short", MICROSECOND, 0);
  cudaDeviceSynchronize();
}

static void losses(void) {
  run_and_wait("first");
  run_and_wait(argument);
  run_and_wait("last");
}

static void forks(void) {
  run_and_wait("before");
  for (int with_handlers = 0; with_handlers < 2; with_handlers++) {
    pid_t child = fork();
    if (!child) (with_handlers ? exit : _exit)(0);
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && !status);
  }
  run_and_wait("after");
}

static void forks_first(void) {
  if (!fork()) run_and_wait("child"), _exit(0);
  wait(NULL);
  run_and_wait("parent");
}

/* The device never catches up, so CUPTI always has unfinished records. It prints the time of its death. */
static void killed(void) {
  for (int i = 0; i < 600; i++) cudaLaunchKernel("step", (i ? 10 : 200) * MILLISECOND, 0);
  usleep(1500000);
  printf("%lu\n", now());
  fflush(stdout);
  raise(SIGKILL);
}

static void hangs(void) {
  run_and_wait("fine");
  usleep(600000);
  cudaLaunchKernel("_Z7endlessv", FOR_EVER, 0);
  alarm(1);
  cudaStreamSynchronize(0);
}

static void exits_early(void) {
  run_and_wait("finished");
  cudaLaunchKernel("unfinished", FOR_EVER, 0);
}

static void exits_late(void) {
  atexit(one);
  run_and_wait("in_time");
}

static void changes_variable(void) {
  unsetenv("CUDA_INJECTION64_PATH");
  one();
}

/* These launches fail, so only the probe reads their names. */
static void bad_names(void) {
  enum { NO_STREAM = 1000 };
  size_t page = getpagesize();
  char *name = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(!mprotect(name + page, page, PROT_NONE));
  memset(name + 100, 'x', page - 100);
  REQUIRE(cudaLaunchKernel(name + page - 10, 0, NO_STREAM));
  REQUIRE(cudaLaunchKernel(name, 0, NO_STREAM));
  REQUIRE(!mprotect(name, page, PROT_NONE));
  REQUIRE(cudaLaunchKernel(name, 0, NO_STREAM));
  one();
}

static __attribute__((noipa)) void launch_at_depth(int depth) {
  if (depth) launch_at_depth(depth - 1);
  else cudaLaunchKernel("deep", 0, 0);
  __asm__ volatile("");
}

/* It has more stacks than the probe remembers, and no time to unwind them in. */
static void many_stacks(void) {
  for (int i = 0; i < 20000; i++) launch_at_depth(i % 60);
  cudaDeviceSynchronize();
}

/* With an argument, it works between its queries. */
static void queries(void) {
  cudaLaunchKernel("queried", 300 * MILLISECOND, 1);
  cudaEventRecord(0, 1);
  while (cudaEventQuery(0))
    if (argument) compute(MILLISECOND);
}

/* It gets the signal that it waits for only if no thread takes it first. */
static void awaits_signal(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  run_and_wait("only");
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  usleep(10000);
  REQUIRE(sigwaitinfo(&set, NULL) == SIGUSR1);
  REQUIRE(!setuid(getuid())); /* glibc has every thread do that, by a signal. */
}

/* A profiler in the program. It prints how many kernels it saw. */

static uint8_t own_buffer[1 << 16] __attribute__((aligned(8)));
static size_t own_kernels;

static void own_listener(void *data, uint32_t domain, uint32_t id, const void *call) {
  (void)data, (void)domain, (void)id, (void)call;
}
static void own_lender(uint8_t **buffer, size_t *size, size_t *most) {
  *buffer = own_buffer, *size = sizeof own_buffer, *most = 0;
}

static void own_taker(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  (void)context, (void)stream, (void)size;
  REQUIRE(buffer == own_buffer && used % size_of_record(RECORD_KERNEL) == 0);
  own_kernels += used / size_of_record(RECORD_KERNEL);
}

#ifdef LINKED_TO_CUPTI
#define DECLARE(member, name, ...) int name(__VA_ARGS__);
CUPTI_FUNCTIONS(DECLARE)
#define CUPTI(name) name
#else
#define CUPTI(name) ((int (*)())dlsym(dlopen(argument, RTLD_NOW), #name))
#endif

static void profile(void) {
  void *subscriber;
  REQUIRE(!CUPTI(cuptiSubscribe)(&subscriber, own_listener, NULL));
  REQUIRE(!CUPTI(cuptiActivityRegisterCallbacks)(own_lender, own_taker));
  REQUIRE(!CUPTI(cuptiActivityEnable)(RECORD_KERNEL));
  cudaLaunchKernel("profiled", MILLISECOND, 0);
  cudaStreamSynchronize(0);
  REQUIRE(!CUPTI(cuptiActivityFlushAll)(FLUSH_EVERYTHING));
  printf("%zu\n", own_kernels);
}

static void profiles_first(void) { profile(); }

static void profiles_later(void) {
  run_and_wait("before");
  profile();
}

/* The stand-in aborts whoever calls it after this profiler has. */
static void profiles_during_flush(void) {
  run_and_wait("before");
  usleep(600000);
  REQUIRE(!CUPTI(cuptiActivityEnable)(RECORD_KERNEL));
  usleep(300000);
}

static pthread_barrier_t launched;

static void *wait_then_compute(void *unused) {
  cudaLaunchKernel("meanwhile", 300 * MILLISECOND, 1);
  pthread_barrier_wait(&launched);
  cudaStreamSynchronize(1);
  compute(100 * MILLISECOND);
  return unused;
}

/* CUPTI never tells holdup that the other thread's call has ended. */
static void profiles_during_wait(void) {
  pthread_t other;
  pthread_barrier_init(&launched, NULL, 2);
  pthread_create(&other, NULL, wait_then_compute, NULL);
  pthread_barrier_wait(&launched);
  usleep(100000);
  profile();
  pthread_join(other, NULL);
}

/* A framework that is imported late finds its own CUPTI, by name. It prints that one's path. */
static void opens_own_cupti(void) {
  run_and_wait("only");
  Dl_info found;
  REQUIRE(dladdr(dlsym(dlopen("libcupti.so.13", RTLD_NOW), "cuptiGetVersion"), &found));
  puts(found.dli_fname);
}

/* A step of a model has kernels of many names and lengths, from several lines. It prints the nanoseconds a launch. */
static void launch_many(int kinds, uint64_t pause) {
  static char names[64][320];
  for (int i = 0; i < kinds; i++) snprintf(names[i], sizeof *names, "kernel_%0300d", i);
  long count = atol(argument);
  cudaFree(NULL);
  uint64_t began = now();
  for (long i = 0; i < count; i++) {
    int kind = i * i % 251 % kinds;
    if (kind % 2) cudaLaunchKernel(names[kind], 800 + 90 * kind, 0);
    else cudaLaunchKernel(names[kind], 864 + 70 * kind, 0), (void)now();
    for (uint64_t until = pause ? now() + pause + rand() % pause : 0; until && now() < until;) {
    }
  }
  cudaDeviceSynchronize();
  printf("%lu\n", (now() - began) / count);
}

static void bare_launches(void) { launch_many(1, 0); }
static void empty_launches(void) { launch_many(1, 2 * MICROSECOND); }
static void varied_launches(void) { launch_many(64, 4 * MICROSECOND); }

int main(int argc, char **argv) {
#define CASE(function)                                                                                                 \
  { #function, function }
  static const struct {
    const char *name;
    void (*function)(void);
  } cases[] = {CASE(one),
               CASE(every_call),
               CASE(full_queue),
               CASE(losses),
               CASE(forks),
               CASE(forks_first),
               CASE(killed),
               CASE(hangs),
               CASE(exits_early),
               CASE(exits_late),
               CASE(changes_variable),
               CASE(bad_names),
               CASE(many_stacks),
               CASE(queries),
               CASE(awaits_signal),
               CASE(profiles_during_flush),
               CASE(profiles_first),
               CASE(profiles_later),
               CASE(profiles_during_wait),
               CASE(opens_own_cupti),
               CASE(bare_launches),
               CASE(empty_launches),
               CASE(varied_launches)};
  REQUIRE(argc > 1);
  argument = argv[2];
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (!strcmp(argv[1], cases[i].name)) return cases[i].function(), 0;
  return 2;
}
