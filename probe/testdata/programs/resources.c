/* Programs that are short of stack, descriptors, disk or rights. */
#include "cases.h"
#include <dirent.h>
#include <limits.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <wordexp.h>

static pthread_mutex_t lock;

/* Fills about 1.5 MB of trace. */
CASE(many_waits) {
  pthread_mutex_lock(&lock);
  for (int i = 0; i < 100000; i++) CHECK(pthread_mutex_timedlock(&lock, &(struct timespec){-1, 0}) == ETIMEDOUT);
  pthread_mutex_unlock(&lock);
  compute();
  puts("done");
}

CASE(descriptors) {
  DIR *open_ones = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(open_ones));) puts(entry->d_name);
  closefrom(3);
  CHECK(!chdir("/") && !setrlimit(RLIMIT_NOFILE, &(struct rlimit){4, 4}));
  FILE *mine = tmpfile();
  many_waits();
  CHECK(fileno(mine) == 3 && lseek(3, 0, SEEK_END) == 0);
}

CASE(size_limit) {
  CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, 300000}));
  many_waits();
}

CASE(directory_vanishes) {
  const char *trace = getenv("HOLDUP_TRACE");
  CHECK(!trace || !rename(trace, "moved"));
  many_waits();
  pid_t child = fork();
  if (!child) compute(), _exit(0);
  reap(child);
  CHECK(!trace || !rename("moved", trace));
}

THREAD(bystander) {}

/* The loader's complaints would be in the output. */
static void run_shells(void) {
  wordexp_t words;
  fflush(stdout);
  CHECK(!system("echo system") && !pclose(popen("echo popen", "w")));
  CHECK(!wordexp("$(echo wordexp)", &words, WRDE_SHOWERR) && puts(words.we_wordv[0]) >= 0);
}

CASE(threads_drop_privileges) {
  pthread_join(start(bystander), NULL);
  CHECK(!setresuid(65534, 65534, 0));
  run_shells();
  CHECK(!setresuid(0, 0, 0) && !system("true"));
}

static long status_kilobytes(const char *format) {
  char text[4096] = "";
  int fd = open("/proc/self/status", O_RDONLY);
  CHECK(read(fd, text, sizeof text - 1) > 0 && !close(fd));
  return atol(strstr(text, format) + strlen(format));
}

static void *do_nothing_more(void *unused) { return unused; }

/* The limit leaves 512 KB beside what the program needs untraced, which it is told in kilobytes. */
CASE(locks_its_memory) {
  enum { BUFFER = 1 << 20, STACK = 128 << 10 };
  struct __user_cap_header_struct who = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct none[2] = {0};
  pthread_attr_t attributes;
  pthread_t thread;
  if (!arguments[0]) return (void)printf("%ld", status_kilobytes("VmSize:"));
  rlim_t size = atol(arguments[0]) << 10, limit = size + BUFFER + STACK + (512 << 10);
  CHECK(!syscall(SYS_capset, &who, none) && !setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){size / 2, limit}));
  CHECK(mlockall(MCL_CURRENT) && errno == ENOMEM && !setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){limit, limit}));
  CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE) && status_kilobytes("VmLck:") > atol(arguments[0]) - 256);
  many_waits();
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK);
  CHECK(!pthread_create(&thread, &attributes, do_nothing_more, NULL) && !pthread_join(thread, NULL));
  CHECK(mmap(NULL, BUFFER, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

CASE(drop_privileges) {
  CHECK(!setgid(65534) && !setuid(65534));
  many_waits();
  fflush(stdout);
  execl("/bin/echo", "echo", "child", NULL);
}

CASE(strict_seccomp) {
  CHECK(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
  for (volatile int i = 0; i < 20000000; i++) continue;
  syscall(SYS_exit, write(1, "done\n", 5) != 5);
}

#define FORBID(call) BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)

CASE(seccomp_filter) {
  struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                FORBID(truncate),
                                FORBID(timer_create),
                                FORBID(getrusage),
                                FORBID(rt_sigreturn),
                                BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  pthread_join(start(bystander), NULL);
  CHECK(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  CHECK(!syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &(struct sock_fprog){sizeof rules / sizeof *rules, rules}));
  many_waits();
  fflush(stdout);
  CHECK(!system("echo shell"));
  execl("/bin/echo", "echo", "child", NULL);
}

/* A stack of `size` bytes over memory that shows an overflow. */
static char arena[64 << 10] __attribute__((aligned(4096)));
static stack_t guarded_stack(size_t size) { return (stack_t){.ss_sp = arena + sizeof arena - size, .ss_size = size}; }

static void check_guard(stack_t stack) {
  for (char *byte = arena; byte < (char *)stack.ss_sp; byte++) CHECK(!*byte);
}

static void *fill_stack(void *unused) {
  volatile char used[9 << 10];
  used[0] = 1;
  compute();
  return used[0] ? unused : NULL;
}

CASE(small_thread_stacks) {
  pthread_attr_t attributes;
  pthread_t thread;
  stack_t stack = guarded_stack(PTHREAD_STACK_MIN);
  compute(); /* The loader binds its calls here, where there is room. */
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  CHECK(!pthread_create(&thread, &attributes, fill_stack, NULL) && !pthread_join(thread, NULL));
  pthread_attr_setstack(&attributes, stack.ss_sp, stack.ss_size);
  CHECK(!pthread_create(&thread, &attributes, fill_stack, NULL) && !pthread_join(thread, NULL));
  check_guard(stack);
}
