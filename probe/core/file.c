/* The stream is a shared mapping, so the kernel has each event as soon as it is stored.
 *
 * No descriptor stays open, since the program may close, count or reuse it. The file grows by its
 * path, and the mapping by mremap of an anchor: one page that is mapped just past the current
 * window. Each page is faulted in by a system call before it is used, because that returns an error
 * on a full disk where a store would raise SIGBUS.
 *
 * The recorder gives back the chunks that it has folded or dropped, on lists in the header. So under a size limit
 * neither the file nor its mappings keep growing.
 *
 * The program may delete or move the trace, as `git clean` does. So the recorder holds each stream open, and one that
 * has lost its path grows through that descriptor. Without the directory, a new stream starts in /tmp.
 *
 * Under `ulimit -v`, a large chunk is unmapped once it is full, but for its first page. If it is needed again, mremap
 * makes a new mapping of it from that page. */
#include "file.h"
#include "clock.h"
#include "handover.h"
#include "image.h"
#include "room.h"
#include "system.h"
#include <linux/futex.h>
#include <linux/limits.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>

enum {
  FIRST_WINDOW = 256 << 10,
  POPULATE_WRITE = 23,
  MAX_WINDOWS = 1024,
  ADDRESS_SHARE = 16,     /* the stream may take one part in this many of `ulimit -v` */
  LARGE_CHUNK = 32 << 10, /* the smallest that is worth unmapping */
  MAX_REMAPPED = 256,
  FIRST_NUMBER_ELSEWHERE = 1000, /* keeps the name of a stream in /tmp apart from those that were deleted */
};

static struct file {
  char path[PATH_MAX];
  dev_t device;
  ino_t inode;
  struct header *header;
  char *window; /* maps the offsets from window_start to window_end, and the anchor */
  uint64_t window_start, window_end;
  uint64_t used, reserved, length; /* handed out; backed by the disk; the file's size */
  uint64_t mapped;                 /* the address space that it takes */
  bool unmaps_chunks;
  int lock;
  uint32_t window_count;
  struct {
    char *memory;
    uint64_t start;
  } windows[MAX_WINDOWS];
  struct chunk *remapped[MAX_REMAPPED]; /* those in use that have a mapping of their own */
} file;

/* Signals are blocked so that no handler can keep the lock while it waits for another thread. */
static uint64_t lock_file(void) {
  uint64_t all = UINT64_MAX, mask = 0;
  KERNEL(rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof all);
  if (!__sync_bool_compare_and_swap(&file.lock, 0, 1))
    while (__atomic_exchange_n(&file.lock, 2, __ATOMIC_ACQUIRE)) KERNEL(futex, &file.lock, FUTEX_WAIT_PRIVATE, 2);
  return mask;
}

static void unlock_file(uint64_t mask) {
  if (__atomic_exchange_n(&file.lock, 0, __ATOMIC_RELEASE) == 2) KERNEL(futex, &file.lock, FUTEX_WAKE_PRIVATE, 1);
  KERNEL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof mask);
}

static long truncate_to(uint64_t length) {
  struct stat info = {0};
  bool in_place =
      !KERNEL(newfstatat, AT_FDCWD, file.path, &info) && info.st_dev == file.device && info.st_ino == file.inode;
  if (in_place) return KERNEL(truncate, file.path, length);
  char held[48];
  return handover_find(file.device, file.inode, held, sizeof held) ? KERNEL(truncate, held, length) : -ENOENT;
}

/* Passing the size limit would raise SIGXFSZ. */
static long lengthen(uint64_t needed, uint64_t wanted) {
  if (needed <= file.length) return 0;
  wanted = smaller(wanted, page_below(limit_of(RLIMIT_FSIZE)));
  long result = wanted < needed ? -EFBIG : truncate_to(wanted);
  if (!result) file.length = wanted;
  return result;
}

static long populate(char *start, uint64_t size) {
  long result = KERNEL(madvise, start, size, POPULATE_WRITE);
  if (result != -EINVAL) return result == -EFAULT ? -ENOSPC : result;
  /* Before Linux 5.14: let the kernel add nothing to a word of each page, atomically, as the page may be in use. */
  for (char *page = start; page < start + size; page += page_size())
    if (failed(KERNEL(futex, page, FUTEX_WAKE_OP_PRIVATE, 0, 0, page, FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0))))
      return -ENOSPC;
  return 0;
}

static long reserve(uint64_t end) {
  if (end <= file.reserved) return 0;
  end = page_above(end);
  long result = lengthen(end, file.window_end);
  if (!result) result = populate(file.window + (file.reserved - file.window_start), end - file.reserved);
  if (!result) file.reserved = end;
  return result;
}

static void add_window(long memory, uint64_t start, uint64_t size) {
  file.windows[file.window_count].memory = file.window = (char *)memory;
  file.windows[file.window_count++].start = file.window_start = file.reserved = start;
  file.window_end = start + size;
  __atomic_add_fetch(&file.mapped, size, __ATOMIC_RELAXED);
}

static long next_window(void) {
  uint64_t limit = limit_of(RLIMIT_AS), allowed = limit / ADDRESS_SHARE;
  uint64_t size = larger(4 * (uint64_t)MAX_CHUNK, page_above(smaller(file.window_end, allowed) / 4));
  if (PEEK(file.mapped) + size > allowed) size = 4 * (uint64_t)MAX_CHUNK;
  if (PEEK(file.mapped) + size > allowed || file.window_count == MAX_WINDOWS) return -ENOMEM;
  if (limit != RLIM_INFINITY) POKE(file.unmaps_chunks, true);
  char *anchor = file.window + (file.window_end - file.window_start);
  long window = KERNEL(mremap, anchor, page_size(), size + page_size(), MREMAP_MAYMOVE);
  if (failed(window)) return window;
  file.used = file.window_end;
  add_window(window, file.window_end, size);
  return 0;
}

/* Returns NULL unless the file has such a chunk. */
static struct chunk *chunk_at(uint64_t offset, uint32_t size) {
  uint64_t end = file.used;
  for (uint32_t i = file.window_count; i--; end = file.windows[i].start)
    if (offset >= file.windows[i].start)
      return offset + size <= end ? (struct chunk *)(file.windows[i].memory + (offset - file.windows[i].start)) : NULL;
  return NULL;
}

/* Only the holder of the lock takes from a list, so a head that is unchanged still has the same successor. */
static struct chunk *take_free(uint32_t size) {
  uint32_t *list = &file.header->free[__builtin_ctz(size / CHUNK_ALIGN)];
  for (;;) {
    uint32_t head = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    struct chunk *chunk = head ? chunk_at((uint64_t)head * CHUNK_ALIGN, size) : NULL;
    if (!chunk || __sync_bool_compare_and_swap(list, head, chunk->sequence)) return chunk;
  }
}

static uintptr_t start_of(const struct chunk *chunk) { return page_below((uintptr_t)chunk); }
static size_t span_of(const struct chunk *chunk, uint32_t size) {
  return page_above((uintptr_t)chunk + size) - start_of(chunk);
}

static bool is_unmapped_when_full(uint32_t size) { return PEEK(file.unmaps_chunks) && size >= LARGE_CHUNK; }

/* The place of a chunk in `remapped`, or NULL. For a chunk of NULL that is a free place. */
static struct chunk **remapped_place(const struct chunk *chunk) {
  for (struct chunk **place = file.remapped; place < file.remapped + MAX_REMAPPED; place++)
    if (PEEK(*place) == chunk) return place;
  return NULL;
}

/* The recorder has made a hole of all but its record. */
static long back_again(struct chunk **chunk, uint32_t size) {
  size_t span = span_of(*chunk, size);
  if (is_unmapped_when_full(size)) {
    long memory = KERNEL(mremap, start_of(*chunk), 0, span, MREMAP_MAYMOVE);
    if (failed(memory)) return memory;
    *chunk = (struct chunk *)(memory + ((uintptr_t)*chunk - start_of(*chunk)));
    POKE(*remapped_place(NULL), *chunk);
    __atomic_add_fetch(&file.mapped, span, __ATOMIC_RELAXED);
  }
  return populate((char *)start_of(*chunk), span);
}

static long take_new(uint32_t size, struct chunk **chunk) {
  long error = file.used + size > file.window_end ? next_window() : 0;
  if (!error) error = reserve(file.used + size);
  if (error) return error;
  *chunk = (struct chunk *)(file.window + (file.used - file.window_start));
  file.header->size = file.used += size;
  return 0;
}

struct chunk *file_allocate(uint32_t size) {
  if (!room_take(size)) return image_stop(ENOBUFS), NULL;
  uint64_t mask = lock_file();
  struct chunk *chunk = is_unmapped_when_full(size) && !remapped_place(NULL) ? NULL : take_free(size);
  long error = chunk ? back_again(&chunk, size) : take_new(size, &chunk);
  unlock_file(mask);
  if (error) return image_stop((int)-error), NULL;
  return chunk;
}

void file_publish(struct chunk *chunk, struct chunk record) {
  chunk->size = record.size;
  chunk->thread = record.thread;
  chunk->sequence = record.sequence;
  chunk->ticks = record.ticks;
  chunk->sealed = 0;
  __atomic_store_n(&chunk->role, record.role, __ATOMIC_RELEASE);
  __atomic_store_n(&chunk->magic, CHUNK_MAGIC, __ATOMIC_RELEASE);
}

struct header *file_header(void) {
  return file.header;
}

static void unmap(uintptr_t start, size_t size) {
  if (!KERNEL(munmap, start, size)) __atomic_sub_fetch(&file.mapped, size, __ATOMIC_RELAXED);
}

void file_seal(struct chunk *chunk) {
  uint32_t size = chunk->size;
  uintptr_t first = page_above((uintptr_t)(chunk + 1)), last = page_below((uintptr_t)chunk + size);
  bool unmaps = is_unmapped_when_full(size);
  struct chunk **remapped = unmaps ? remapped_place(chunk) : NULL;
  __atomic_store_n(&chunk->sealed, 1, __ATOMIC_RELEASE);
  if (remapped) POKE(*remapped, NULL), unmap(start_of(chunk), span_of(chunk, size));
  else if (first < last && unmaps) unmap(first, last - first);
  else if (first < last) KERNEL(madvise, first, last - first, MADV_DONTNEED);
}

void file_grow_ahead(void) {
  const uint64_t room = 1ULL << 32;
  uint64_t mask = lock_file();
  if (file.length < file.used + room / 2) lengthen(file.length + page_size(), file.used + room);
  unlock_file(mask);
}

void file_mark_stopped(int code) {
  file.header->stop_ticks = ticks_now();
  __atomic_store_n(&file.header->stop_code, code, __ATOMIC_RELEASE);
}

static long open_new(const char *directory, const char *host, long pid, int first_number) {
  long fd = -EEXIST;
  for (int count = first_number; fd == -EEXIST; count++) {
    struct builder path = builder_on(file.path, sizeof file.path);
    append(&path, directory);
    append(&path, "/");
    for (const char *c = host; *c; c++) append_text(&path, (struct text){*c == '/' ? "_" : c, 1});
    append(&path, "-");
    append_number(&path, pid, 10);
    append(&path, "-");
    append_number(&path, count, 10);
    append(&path, ".raw");
    if (path.at == path.end) return -ENAMETOOLONG;
    fd = KERNEL(openat, AT_FDCWD, file.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  }
  return fd;
}

static bool hand_over(void) {
  struct handover handover = {0};
  bool sent = handover_send(&handover, file.path);
  handover_end(&handover);
  return sent;
}

bool file_create(const char *directory, const char *host, long pid) {
  long fd = open_new(directory, host, pid, 0);
  bool elsewhere = fd == -ENOENT;
  if (elsewhere) fd = open_new("/tmp", host, pid, FIRST_NUMBER_ELSEWHERE);
  if (failed(fd)) return false;
  struct stat info = {0};
  KERNEL(fstat, fd, &info);
  file.device = info.st_dev;
  file.inode = info.st_ino;
  KERNEL(fchmod, fd, 0600);   /* whatever the program's umask */
  KERNEL(flock, fd, LOCK_SH); /* lasts as long as the mapping, and tells holdup that the stream is live */
  long window = KERNEL(mmap, 0, FIRST_WINDOW + page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fd);
  KERNEL(close, fd);
  file.window_count = file.length = 0;
  add_window(window, 0, FIRST_WINDOW);
  file.used = sizeof(struct header);
  file.lock = 0;
  if (failed(window) || reserve(file.used) || (!hand_over() && elsewhere)) {
    KERNEL(unlinkat, AT_FDCWD, file.path);
    return false;
  }
  file.header = (struct header *)window;
  file.header->version = FORMAT_VERSION;
  file.header->size = file.used;
  for (size_t i = 0; i < sizeof SIGNATURES; i++) file.header->signatures[i] = SIGNATURES[i];
  ORDER();
  __builtin_memcpy(file.header->magic, RAW_MAGIC, sizeof file.header->magic);
  return true;
}
