/* Descriptors change in too many ways to follow: by dup2, close_range, inheritance, or inside libc. So the kernel
 * is asked for the inode at every call, and only that inode's name is remembered. */
#include "identity.h"
#include "channel/descriptor.h"
#include "core/define.h"
#include "core/system.h"
#include "unseen.h"
#include <sys/stat.h>

enum { SYSTEM_CALL_STATX = 332, DONT_SYNC = 0x4000, WANT_TYPE_AND_INODE = 0x101 };

/* The parts of struct statx that matter. Older headers lack it. */
struct extended_status {
  uint32_t unused[7];
  uint16_t mode;
  uint64_t inode, sizes_and_times[12], device, rest[14];
};

struct inode {
  uint64_t device, number;
  mode_t mode;
};

static uint32_t lives[1 << 12];

void identity_forget(int fd) { __atomic_add_fetch(&lives[(unsigned)fd % COUNT(lives)], 1, __ATOMIC_RELAXED); }

/* On a network file system, fstat would write back the file's pages and ask the server. */
static NOINLINE bool inode_of(int fd, struct inode *inode) {
  union {
    struct extended_status extended;
    struct stat plain;
  } status = {.extended.mode = 0};
  if (!kernel_call(SYSTEM_CALL_STATX, fd, (long)"", AT_EMPTY_PATH | DONT_SYNC, WANT_TYPE_AND_INODE, (long)&status, 0))
    *inode = (struct inode){status.extended.device, status.extended.inode, status.extended.mode};
  else if (!KERNEL(fstat, fd, &status))
    *inode = (struct inode){status.plain.st_dev, status.plain.st_ino, status.plain.st_mode};
  else return false;
  return true;
}

static NOINLINE uint32_t define_path(struct thread *thread, int fd) {
  char link[48], *path = io_state(thread) ? io_state(thread)->text : NULL;
  struct builder out = builder_on(link, sizeof link);
  append(&out, "/proc/thread-self/fd/");
  append_number(&out, fd, 10);
  long size = KERNEL(readlinkat, AT_FDCWD, link, path, PATH_MAX);
  if (failed(size)) {
    out = builder_on(link, sizeof link);
    append(&out, "descriptor ");
    append_number(&out, fd, 10);
  }
  return define_name(thread, failed(size) ? text_of(link) : (struct text){path, size});
}

struct identity identify(struct thread *thread, int fd) {
  struct inode inode;
  if (fd < 0 || !inode_of(fd, &inode)) return (struct identity){0, KIND_CALL};
  uint64_t life = (uint64_t)PEEK(lives[(unsigned)fd % COUNT(lives)]) << 32 | (unsigned)fd;
  uint64_t hash = hash_with(hash_with(hash_with(definition_hash('F'), life), inode.device), inode.number);
  uint32_t name = definition_find(hash);
  if (unlikely(!name)) definition_remember(hash, name = define_path(thread, fd));
  return (struct identity){name, kind_of_mode(inode.mode)};
}
