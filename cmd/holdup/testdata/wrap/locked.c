/* Locks its memory under the usual limit, most of which it then uses. */
#include <linux/capability.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
  enum { LIMIT = 8 << 20, BUFFER = 4 << 20 };
  struct __user_cap_header_struct who = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct none[2] = {0};
  syscall(SYS_capset, &who, none); /* Root has no limit otherwise. */
  setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){LIMIT, LIMIT});
  int failed = mlockall(MCL_CURRENT | MCL_FUTURE) ||
               mmap(NULL, BUFFER, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
  puts(failed ? "refused" : "locked");
}
