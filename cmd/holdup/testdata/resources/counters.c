/* Makes known numbers of page faults, and treats descriptors as programs do. */
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t barrier;

static void *fault(void *pages) {
  size_t size = (size_t)pages * 4096;
  char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, size, MADV_NOHUGEPAGE);
  for (size_t at = 0; at < size; at += 4096) memory[at] = 1;
  munmap(memory, size);
  return NULL;
}

static void *fault_and_stay(void *pages) {
  fault(pages);
  pthread_barrier_wait(&barrier);
  for (;;) pause();
}

static void start_lasting(int threads, size_t pages) {
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, threads + 1);
  for (int i = 0; i < threads; i++) assert(!pthread_create(&thread, NULL, fault_and_stay, (void *)pages));
  pthread_barrier_wait(&barrier);
}

static int count_descriptors(void) {
  int count = 0;
  DIR *list = opendir("/proc/self/fd");
  while (readdir(list)) count++;
  closedir(list);
  return count;
}

static void threads(void) {
  int before = count_descriptors(), lowest = dup(0);
  close(lowest);
  pthread_t thread;
  assert(!pthread_create(&thread, NULL, fault, (void *)3000) && !pthread_join(thread, NULL));
  assert(count_descriptors() == before);
  start_lasting(1, 5000);
  int status;
  if (!fork()) fault((void *)7000), _exit(count_descriptors() != before);
  assert(wait(&status) > 0 && !status && dup(0) == lowest);
}

/* Takes over every descriptor for a pipe, whose content must still be there when a thread's counters are read. */
static void *take_over(void *ends) {
  DIR *list = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(list));) {
    int fd;
    if (sscanf(entry->d_name, "%d", &fd) == 1 && fd > dirfd(list)) assert(dup2(*(int *)ends, fd) == fd);
  }
  closedir(list);
  return NULL;
}

static void taken(void) {
  int ends[2];
  char text[999];
  pthread_t thread;
  assert(!pipe(ends) && write(ends[1], text, sizeof text) == sizeof text && !close(ends[1]));
  assert(!pthread_create(&thread, NULL, take_over, ends) && !pthread_join(thread, NULL));
  assert(read(ends[0], text, sizeof text) == sizeof text);
}

static void crowd(void) {
  assert(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}));
  start_lasting(40, 100);
  for (int i = 0; i < 40; i++) assert(dup(0) >= 0);
}

static void team(void) {
#pragma omp parallel num_threads(2)
  fault((void *)2000);
}

/* Runs a command as a container does that forbids perf_event_open. */
static void contain(char **command) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  assert(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
         !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}));
  assert(!execvp(command[0], command));
}

/* From here on, reading the cycle counter or mapping memory would be the end. */
static void lock_down(void) {
  free(malloc(100000));
  assert(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
  for (int i = 0; i < 100; i++) free(malloc(10000));
  fputs("still here", stderr);
  syscall(SYS_exit, write(2, "\n", 1) != 1);
}

int main(int count, char **arguments) {
  if (count > 2) contain(arguments + 1);
  if (!strcmp(arguments[1], "strict")) lock_down();
  if (!strcmp(arguments[1], "threads")) threads();
  if (!strcmp(arguments[1], "taken")) taken();
  if (!strcmp(arguments[1], "crowd")) crowd();
  if (!strcmp(arguments[1], "team")) team();
  if (!strcmp(arguments[1], "killed")) fault((void *)2000), raise(SIGKILL);
}
