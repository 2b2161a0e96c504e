/* Finds the threads that got past pthread_create and never called a wrapper, however little CPU time they used.
 *
 * The kernel's list also has threads that the probe has just let go, or is about to follow. Those are allowed for, and
 * only sleeping threads count. One that runs for long is found by its CPU time instead (account.c). */
#include "census.h"
#include "core/system.h"
#include "core/thread.h"
#include "pthread/own.h"
#include <dirent.h>
#include <sys/stat.h>

#define TASKS "/proc/self/task"

static uint32_t attached, ended;
static pid_t lately_ended[4096];

static bool is_known(const char *tid) {
  pid_t number = 0;
  for (; *tid >= '0' && *tid <= '9'; tid++) number = 10 * number + *tid - '0';
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (PEEK(thread->tid) == number) return true;
  for (size_t i = 0; i < smaller(PEEK(ended), COUNT(lately_ended)); i++)
    if (PEEK(lately_ended[i]) == number) return true;
  return is_own_thread(number);
}

/* io_uring's workers are the kernel's own, and run none of the program's code. */
static bool is_asleep_in_program(const char *tid) {
  char path[48], line[48] = "";
  struct builder out = builder_on(path, sizeof path);
  append(&out, TASKS "/");
  append(&out, tid);
  append(&out, "/stat");
  read_start(path, line, sizeof line);
  return contains(line, ") S ") && !contains(line, " (iou-");
}

static uint32_t count_unknown_sleepers(void) {
  long directory = open_to_read(TASKS), size;
  if (failed(directory)) return 0;
  uint32_t count = 0;
  __attribute__((aligned(8))) char entries[512] = "";
  while ((size = KERNEL(getdents64, directory, entries, sizeof entries)) > 0)
    for (const char *at = entries; at < entries + size; at += ((const struct dirent64 *)at)->d_reclen) {
      const char *tid = at + offsetof(struct dirent64, d_name);
      count += *tid != '.' && !is_known(tid) && is_asleep_in_program(tid);
    }
  KERNEL(close, directory);
  return count;
}

bool had_several_threads(void) { return PEEK(attached) > 1; }

uint32_t count_missed_threads(uint64_t followed) {
  enum { DOT_ENTRIES = 2 };
  struct stat tasks = {0};
  KERNEL(newfstatat, AT_FDCWD, TASKS, &tasks);
  if (tasks.st_nlink <= DOT_ENTRIES + followed) return 0;
  uint32_t started = __atomic_load_n(&attached, __ATOMIC_SEQ_CST), last_id = 0;
  uint32_t unknown = smaller(count_unknown_sleepers(), tasks.st_nlink - DOT_ENTRIES - followed);
  /* A thread that is starting may sleep on a lock. It has an id already. */
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    last_id = larger(last_id, PEEK(thread->id));
  return unknown - smaller(unknown, last_id - smaller(last_id, started));
}

static void start_image(struct thread *thread, bool forked) {
  (void)thread, (void)forked;
  attached = ended = 0;
}

static void start_thread(struct thread *thread, uint64_t ticks) {
  (void)thread, (void)ticks;
  __atomic_add_fetch(&attached, 1, __ATOMIC_SEQ_CST);
}

static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)ticks;
  if (!exiting) POKE(lately_ended[__atomic_fetch_add(&ended, 1, __ATOMIC_SEQ_CST) % COUNT(lately_ended)], thread->tid);
}

AREA(.image_start = start_image, .thread_start = start_thread, .thread_end = end_thread);
