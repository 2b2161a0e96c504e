/* Each range of a file is a lock, known by where it starts. A waiter asks the kernel which range is in its way. An
 * unlock may name far more than the process holds, so the probe keeps a list of what that is. */
#include "file_lock.h"
#include "core/system.h"
#include "io/words.h"
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OFD_GET = 36, OFD_SET, OFD_SET_WAIT }; /* Older headers lack them. */
enum { MOST_HELD = 256, BACK_OFF_MICROS = 2000 };

/* flock's locks and fcntl's do not see each other. */
#define WHOLE_FILE INT64_MIN

struct range {
  uint64_t file; /* 0 if the entry is free */
  int64_t start, last;
  int fd;
  short type; /* F_RDLCK, F_WRLCK or F_UNLCK */
};

static struct range held[MOST_HELD];
static uint32_t held_limit;

static struct channel lock_of(const struct range *range) {
  return (struct channel){channel_key(LOCKED_FILE, range->file, range->start), range->fd};
}

/* Those who want a lock for themselves are counted apart, as a reader's unlock concerns only them. */
static uint64_t queue_for(const struct range *range) {
  return lock_of(range).key | (range->type == F_WRLCK ? FOR_SPACE : 0);
}

static bool keeps_out_waiters(const struct range *range) {
  uint64_t key = lock_of(range).key;
  return has_waiters(key | FOR_SPACE) || (range->type == F_WRLCK && has_waiters(key));
}

static void release(const struct releaser *by, const struct range *range) {
  if (keeps_out_waiters(range)) channel_release(by, lock_of(range), WAKES_ONE);
}

/* flock's lock belongs to the open file, which other processes may share. After `flock 9` in a script, the shell and
 * its children hold a lock that none of them took, so the kernel is asked. Each of them ends a hold as it closes the
 * file. */
static NOINLINE void release_if_locked(const struct releaser *by, int fd) {
  struct range range = {PEEK(descriptor_of(fd)->in), WHOLE_FILE, WHOLE_FILE, fd, F_WRLCK};
  if (type_of(range.file) != LOCKED_FILE || !keeps_out_waiters(&range)) return;
  char buffer[192];
  const char *info = descriptor_info(fd, buffer, sizeof buffer);
  if (contains(info, " READ ")) range.type = F_RDLCK;
  if (contains(info, " FLOCK ")) release(by, &range);
}

static NOINLINE void release_all_locked(const struct releaser *by) {
  struct entry { /* the kernel's linux_dirent64 */
    uint64_t inode, offset;
    uint16_t size;
    char type, name[];
  };
  uint64_t entries[32] = {0};
  long folder = open_to_read("/proc/thread-self/fd"), size;
  if (failed(folder)) return;
  while ((size = KERNEL(getdents64, folder, entries, sizeof entries)) > 0)
    for (const char *at = (const char *)entries; at < (const char *)entries + size;
         at += ((const struct entry *)at)->size) {
      const char *name = ((const struct entry *)at)->name;
      int fd = (int)number_at(name);
      if (*name != '.' && fd != folder) release_if_locked(by, fd);
    }
  KERNEL(close, folder);
}

/* Lets go of what a request unlocks, or makes shared. Reports whether the process was known to hold any of it. */
static bool release_within(const struct releaser *by, const struct range *request) {
  bool found = false;
  for (struct range *range = held; range < held + PEEK(held_limit); range++) {
    if (PEEK(range->file) != request->file || range->start < request->start || range->start > request->last ||
        range->type == request->type)
      continue;
    release(by, range);
    found = true;
    if (request->type == F_UNLCK) POKE(range->file, 0);
    else range->type = F_RDLCK;
  }
  return found;
}

static void note_held(const struct range *taken) {
  struct range *range = held, *end = held + PEEK(held_limit);
  while (range < end && (PEEK(range->file) != taken->file || range->start != taken->start)) range++;
  if (range == end)
    for (range = held; range < held + MOST_HELD && !__sync_bool_compare_and_swap(&range->file, 0, taken->file);)
      range++;
  if (range == held + MOST_HELD) return;
  *range = *taken;
  if (range >= held + PEEK(held_limit)) POKE(held_limit, range - held + 1);
}

void file_locks_closing(const struct releaser *by, int fd) {
  bool found = false;
  for (struct range *range = held; range < held + PEEK(held_limit); range++) {
    if (!PEEK(range->file) || (fd != ALL_DESCRIPTORS && range->fd != fd)) continue;
    /* flock's lock on an inherited descriptor lives on in the parent, so a sleep between two tries has not seen its
     * end. */
    if (range->start != WHOLE_FILE || PEEK(place_of(range->fd)->origin) == OPENED) release(by, range), found = true;
    POKE(range->file, 0);
  }
  if (likely(!PEEK(channel_table->flock_waiters))) return;
  if (fd == ALL_DESCRIPTORS) release_all_locked(by);
  else if (!found) release_if_locked(by, fd);
}

/* Moves a request to the start of the range that is in its way, and returns the pid that holds that, or 0. */
static pid_t find_obstacle(struct range *request, int get) {
  if (request->start == WHOLE_FILE) return 0;
  struct flock found = {.l_type = request->type, .l_whence = SEEK_SET, .l_start = request->start};
  if (request->last != INT64_MAX) found.l_len = request->last - request->start + 1;
  if (KERNEL(fcntl, request->fd, get, &found) || found.l_type == F_UNLCK) return 0;
  request->start = found.l_start;
  return found.l_pid > 0 ? found.l_pid : 0;
}

/* What a wrapper has made of its arguments. */
struct request {
  struct range range;
  bool waits;
  int get; /* the command that asks who holds it */
  word_function real;
  const void *site;
};

static long wait_for(WORDS, struct thread *thread, const struct request *request) {
  struct range obstacle = request->range;
  struct call call = {KIND_FILE_LOCK, request->site, .holder = find_obstacle(&obstacle, request->get)};
  call.object_id = channel_object(thread, lock_of(&obstacle));
  struct blocking blocking;
  blocking_begin_wait(&blocking, &call, queue_for(&obstacle));
  bool is_flock = obstacle.start == WHOLE_FILE;
  if (is_flock) __atomic_add_fetch(&channel_table->flock_waiters, 1, __ATOMIC_SEQ_CST);
  long result = request->real(PASS);
  if (is_flock) __atomic_sub_fetch(&channel_table->flock_waiters, 1, __ATOMIC_RELAXED);
  blocking_end(&blocking, (int)result ? errno : 0);
  return result;
}

static void note_refusal(struct thread *thread, const struct request *request) {
  struct range obstacle = request->range;
  pid_t holder = find_obstacle(&obstacle, request->get);
  thread->channels.refusal =
      (struct refusal){ticks_now(), queue_for(&obstacle), channel_object(thread, lock_of(&obstacle)), holder};
}

bool file_lock_backs_off(struct blocking *blocking, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || likely(!thread->channels.refusal.ticks)) return false;
  struct refusal refusal = thread->channels.refusal;
  thread->channels.refusal.ticks = 0;
  if (ticks_now() - refusal.ticks > microseconds(BACK_OFF_MICROS)) return false;
  struct call call = {KIND_FILE_LOCK, site, .holder = refusal.holder, .object_id = refusal.object, .timed = true};
  blocking_begin_wait(blocking, &call, refusal.queue);
  return true;
}

static long perform(WORDS, struct thread *thread, struct request *request) {
  struct range *range = &request->range;
  range->file = PEEK(descriptor_of(range->fd)->in);
  if (!range->file) return request->real(PASS);
  struct releaser by = {thread, NULL, request->site};
  bool was_held = range->type != F_WRLCK && release_within(&by, range);
  if (!was_held && range->type == F_UNLCK && range->start == WHOLE_FILE) release_if_locked(&by, range->fd);
  if (range->type == F_UNLCK) return request->real(PASS);
  long result = request->waits ? wait_for(PASS, thread, request) : request->real(PASS);
  if (thread != followed_thread()) return result;
  if (!(int)result) {
    note_held(range);
    if (thread->channels.refusal.queue == queue_for(range)) thread->channels.refusal.ticks = 0;
  } else if (errno == EAGAIN || errno == EACCES) {
    note_refusal(thread, request);
  }
  return result;
}

WORD_WRAPPER(flock) {
  struct thread *thread = followed_thread();
  short type = (short)(b & LOCK_UN ? F_UNLCK : b & LOCK_EX ? F_WRLCK : F_RDLCK);
  struct request request = {{0, WHOLE_FILE, WHOLE_FILE, (int)a, type}, !(b & LOCK_NB), 0, NULL, SITE};
  request.real = REAL_AS(word_function, flock, NULL);
  return thread ? perform(PASS, thread, &request) : request.real(PASS);
}

static NOINLINE int64_t offset_of(int fd, int whence) {
  struct stat info = {0};
  if (whence == SEEK_CUR) return KERNEL(lseek, fd, 0, SEEK_CUR);
  return whence == SEEK_END && !KERNEL(fstat, fd, &info) ? info.st_size : 0;
}

/* The kernel refuses a range that overflows, so wrapping around does no harm. */
static struct range range_of(int fd, const struct flock *lock) {
  uint64_t start = (uint64_t)lock->l_start + (lock->l_whence == SEEK_SET ? 0 : offset_of(fd, lock->l_whence));
  uint64_t end = start + lock->l_len;
  if (lock->l_len < 0) return (struct range){0, (int64_t)end, (int64_t)(start - 1), fd, lock->l_type};
  return (struct range){0, (int64_t)start, lock->l_len ? (int64_t)(end - 1) : INT64_MAX, fd, lock->l_type};
}

static NOINLINE long control_lock(WORDS, word_function real, const void *site) {
  struct thread *thread = followed_thread();
  const struct flock *lock = (const void *)c;
  int command = (int)b;
  if (!thread || !can_inspect(thread, lock, sizeof *lock)) return real(PASS);
  struct request request = {range_of((int)a, lock), command == F_SETLKW || command == OFD_SET_WAIT,
                            command >= OFD_SET ? OFD_GET : F_GETLK, real, site};
  return perform(PASS, thread, &request);
}

static NOINLINE long set_flags(WORDS, word_function real) {
  long result = real(PASS);
  descriptor_mode_changed((int)a, !(c & O_NONBLOCK));
  return result;
}

#define CONTROL(name)                                                                                                  \
  {                                                                                                                    \
    word_function real = REAL_AS(word_function, name, NULL);                                                           \
    if ((int)b == F_SETFL) return set_flags(PASS, real);                                                               \
    bool locks = (int)b == F_SETLK || (int)b == F_SETLKW || (int)b == OFD_SET || (int)b == OFD_SET_WAIT;               \
    return locks ? control_lock(PASS, real, SITE) : real(PASS);                                                        \
  }

static long lock_section(WORDS, word_function real, const void *site) {
  struct thread *thread = followed_thread();
  if (!thread || (int)b == F_TEST) return real(PASS);
  struct flock lock = {.l_type = (int)b == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = c};
  struct request request = {range_of((int)a, &lock), (int)b == F_LOCK, F_GETLK, real, site};
  return perform(PASS, thread, &request);
}

WORD_WRAPPER(lockf) { return lock_section(PASS, REAL_AS(word_function, lockf, NULL), SITE); }
WORD_WRAPPER(lockf64) { return lock_section(PASS, REAL_AS(word_function, lockf64, NULL), SITE); }

/* A child has none of its parent's fcntl locks, and its exit frees none of the others. */
static void image_begins(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked) return;
  while (held_limit) held[--held_limit].file = 0;
}

AREA(.image_start = image_begins);

// clang-format off
WORD_WRAPPER(fcntl) CONTROL(fcntl)
static long wrap_fcntl64(WORDS) CONTROL(fcntl64)
EXPORT_VERSION(wrap_fcntl64, fcntl64, "@GLIBC_2.28");
// clang-format on
