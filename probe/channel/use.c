#include "use.h"
#include "core/emit_gen.h"
#include "core/system.h"
#include "file_lock.h"
#include "poll.h"
#include "socket.h"
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum argument { A, B, C, D, E, F };

/* A longer read takes long enough by itself to overlap a write that it did not wait for. */
enum { SHORT_READ = 4096 };

static ALWAYS_INLINE void give_to(struct blocking *blocking, const struct releaser *by, struct channel output) {
  if (!output.key) return;
  release_if_awaited(by, output, WAKES_ONE);
  if (fills_up(output.key)) blocking_await(blocking, (struct channel){output.key | FOR_SPACE, output.handle});
}

static ALWAYS_INLINE struct channel output_at(int fd) { return (struct channel){PEEK(descriptor_of(fd)->out), fd}; }
static ALWAYS_INLINE struct channel input_at(int fd) { return input_of(descriptor_of(fd), fd); }

static NOINLINE struct channel destination(const struct thread *thread, enum use use, const long arguments[6]) {
  struct channel output = output_at((int)arguments[A]);
  if (type_of(output.key) == CONNECTION || type_of(output.key) == SOCKET_PAIR) return output;
  const void *address = (const void *)arguments[E];
  uint32_t size = arguments[F];
  if (use == GIVES_MESSAGE) {
    const struct msghdr *header = (const void *)arguments[B];
    if (!can_inspect(thread, header, sizeof *header)) return output;
    address = header->msg_name;
    size = header->msg_namelen;
  }
  if (address && size) output.key = receiver_at(thread, address, size);
  return output;
}

static void hang_up(const struct releaser *by, int fd, int how) {
  const struct descriptor *descriptor = descriptor_of(fd);
  uint64_t in = PEEK(descriptor->in), out = PEEK(descriptor->out);
  if (type_of(in) != PIPE && type_of(in) != CONNECTION && type_of(in) != SOCKET_PAIR) return;
  if (type_of(in) == PIPE) {
    if (!has_waiters(in) && !has_waiters(in | FOR_SPACE)) return;
    how = (KERNEL(fcntl, fd, F_GETFL) & O_ACCMODE) == O_RDONLY ? SHUT_RD : SHUT_WR;
  }
  if (how != SHUT_RD) release_if_awaited(by, (struct channel){out, fd}, WAKES_ALL);
  if (how != SHUT_WR) release_if_awaited(by, (struct channel){in | FOR_SPACE, fd}, WAKES_ALL);
}

void descriptor_closing(const struct releaser *by, int fd) {
  if (!by->thread) return;
  file_locks_closing(by, fd);
  /* Most are files, and not worth a question to the kernel. */
  if (descriptor_is_known(fd) || PEEK(place_of(fd)->origin) != OPENED) hang_up(by, fd, SHUT_RDWR);
}

static struct channel queue_of(long id) { return (struct channel){channel_key(SYSTEM_V_QUEUE, (int)id, 0), (int)id}; }

static NOINLINE void begin_other(struct blocking *blocking, const struct releaser *by, enum use use,
                                 const long arguments[6]) {
  int fd = (int)arguments[A];
  switch (use) {
  case GIVES_TO_ADDRESS:
  case GIVES_MESSAGE: return give_to(blocking, by, destination(by->thread, use, arguments));
  case MOVES_TO_B:
  case MOVES_TO_C:
    take_from(blocking, by, input_at(fd));
    return give_to(blocking, by, output_at((int)arguments[use == MOVES_TO_B ? B : C]));
  case MAPS_PAGES:
    if ((KERNEL(fcntl, fd, F_GETFL) & O_ACCMODE) == O_RDONLY) return take_from(blocking, by, input_at(fd));
    return give_to(blocking, by, output_at(fd));
  case CONNECTS:
    return give_to(blocking, by, (struct channel){listener_at(by->thread, (void *)arguments[B], arguments[C]), fd});
  case ACCEPTS: return take_from(blocking, by, input_at(fd));
  case SHUTS_DOWN: return hang_up(by, fd, (int)arguments[B]);
  case DROPS: return descriptor_closing(by, fd);
  case TAKES_FROM_QUEUE: return take_from(blocking, by, queue_of(arguments[A]));
  case GIVES_TO_QUEUE: return give_to(blocking, by, queue_of(arguments[A]));
  case AWAITS_SIGNAL: blocking->awaited = signals_to(image.pid); return;
  case POLLS:
  case POLLS_WITH_MASK:
  case SELECTS:
  case POLLS_EPOLL: return poll_begin(blocking, use, arguments);
  default: return;
  }
}

void use_begin(struct blocking *blocking, enum use use, const long arguments[6], const void *site) {
  struct releaser by = releaser_in(blocking, site);
  if (!by.thread) return;
  if (use == TAKES) take_from(blocking, &by, input_at((int)arguments[A]));
  else if (use == GIVES) give_to(blocking, &by, output_at((int)arguments[A]));
  else begin_other(blocking, &by, use, arguments);
}

static NOINLINE int end_in_error(struct blocking *blocking) {
  if (errno == EINTR) blocking->awaited = signals_to(image.pid);
  return errno == EAGAIN || errno == ETIMEDOUT ? ETIMEDOUT : 0;
}

int use_end(struct blocking *blocking, enum use use, const long arguments[6], long result) {
  int fd = (int)arguments[A], value = (int)result;
  switch (use) {
  case TAKES: blocking->was_quick = (unsigned)value <= SHORT_READ; break;
  case CONNECTS:
    if (followed_thread()) descriptor_changed(fd, CONNECTED);
    return 0;
  case ACCEPTS: descriptor_reset(value, ACCEPTED); break;
  case DROPS: return descriptor_forget(fd), 0;
  case OPENS_FILE: return descriptor_reset(value, OPENED), 0;
  case OPENS_FILE_STREAM: return descriptor_reset(result ? ((FILE *)result)->_fileno : -1, OPENED), 0;
  case SLEEPS:
    /* Each function has its own way to say that it was interrupted, but none is 0. */
    if (value && blocking->call.kind == KIND_SLEEP && blocking_saw_release(blocking, blocking_signals(blocking).key))
      blocking->awaited = signals_to(image.pid);
    return 0;
  case POLLS:
  case POLLS_WITH_MASK:
  case SELECTS:
  case POLLS_EPOLL:
    if (value > 0) poll_end(blocking, use, arguments, value);
    if (!value) return ETIMEDOUT;
    break;
  default: break;
  }
  return unlikely(value == -1) ? end_in_error(blocking) : 0;
}

/* The process's end closes all that it has. Of those that it never used, only the standard streams are known. */
static void thread_ends(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)ticks;
  if (!exiting) return;
  uintptr_t busy = thread->busy;
  thread_leave(thread);
  struct releaser by = {.thread = thread};
  file_locks_closing(&by, ALL_DESCRIPTORS);
  for (int fd = 0; fd <= STDERR_FILENO || fd < PEEK(descriptor_limit); fd++)
    if (fd <= STDERR_FILENO || descriptor_is_known(fd)) hang_up(&by, fd, SHUT_RDWR);
  thread->busy = busy;
}

AREA(.thread_end = thread_ends);
