#include "poll.h"
#include "core/real.h"
#include <sys/epoll.h>
#include <sys/poll.h>
#include <sys/select.h>

enum { MOST_POLLED = 1 << 16, WORD_BITS = 64 };

/* epoll_wait returns the program's own data, so this maps that back to descriptors. An entry is a tag and a
 * descriptor. What finds no place makes its waits unexplained. */
enum { MEMBER_SETS = 1 << 12, MEMBER_WAYS = 8, FD_BITS = 24, ANY_EPOLL = -1 };
static uint64_t members[MEMBER_SETS][MEMBER_WAYS];

static uint64_t member_hash(int epoll, uint64_t data) { return hash_with(hash_with(1, epoll), data); }
static int descriptor_in(uint64_t entry) { return (int)(entry % (1 << FD_BITS)); }
static bool has_tag(uint64_t entry, uint64_t hash) { return !((entry ^ hash) >> FD_BITS); }

static void member_add(uint64_t hash, int fd) {
  uint64_t *set = members[hash % MEMBER_SETS], *chosen = &set[fd % MEMBER_WAYS];
  for (uint64_t *way = set + MEMBER_WAYS; way-- > set;) {
    uint64_t entry = PEEK(*way);
    if (has_tag(entry, hash)) {
      chosen = way;
      break;
    }
    if (!entry || descriptor_in(entry) == fd || !PEEK(place_of(descriptor_in(entry))->watched)) chosen = way;
  }
  POKE(*chosen, hash >> FD_BITS << FD_BITS | descriptor_in(fd));
}

static int member_find(uint64_t hash) {
  for (int way = 0; way < MEMBER_WAYS; way++) {
    uint64_t entry = PEEK(members[hash % MEMBER_SETS][way]);
    if (has_tag(entry, hash)) return descriptor_in(entry);
  }
  return -1;
}

static enum watched watched_by(unsigned events) {
  return (events & ~(POLLOUT | POLLWRNORM | POLLWRBAND) & 0xffff ? WATCHES_INPUT : 0) |
         (events & (POLLOUT | POLLWRNORM) ? WATCHES_OUTPUT : 0);
}

EXPORT int epoll_ctl(int epoll, int operation, int fd, struct epoll_event *event) {
  int result = REAL(epoll_ctl)(epoll, operation, fd, event);
  if (result || operation == EPOLL_CTL_DEL || !followed_thread()) return result;
  descriptor_watch(fd, watched_by(event->events));
  member_add(member_hash(epoll, event->data.u64), fd);
  member_add(member_hash(ANY_EPOLL, event->data.u64), fd); /* The program may wait through a copy of `epoll`. */
  return result;
}

/* One poll's descriptors, as they are gone through before it and after it. */
struct visit {
  struct blocking *blocking;
  uint8_t poller; /* 0 afterwards */
  uint64_t earliest;
  int visited; /* how many members of a select's sets */
};

/* The channel that was released first has woken the poll. Without any, one that the program itself serves comes
 * before those of the outside, so that the wait is not taken for idle. Reports whether it was released. */
static bool consider(struct visit *visit, struct channel channel) {
  struct blocking *blocking = visit->blocking;
  if (!channel.key) return false;
  if (unlikely(type_of(channel.key) == SIGNALS)) channel = blocking_signals(blocking);
  if (!blocking_saw_release(blocking, channel.key)) {
    if (!visit->earliest && (!blocking->awaited.key || is_inside(channel))) blocking->awaited = channel;
    return false;
  }
  uint64_t released = PEEK(slot_for(channel.key)->released);
  if (!visit->earliest || released < visit->earliest) visit->earliest = released, blocking->awaited = channel;
  return true;
}

static void visit_descriptor(struct visit *visit, int fd, enum watched ways) {
  if (fd < 0 || !ways) return;
  const struct descriptor *descriptor = descriptor_of(fd);
  struct channel input = {0}, space = {0};
  if (ways & WATCHES_INPUT) input = input_of(descriptor, fd);
  if (ways & WATCHES_OUTPUT) space = space_of(descriptor, fd);
  if (visit->poller) {
    if (input.key) watch(input.key, visit->poller);
    if (space.key) watch(space.key, visit->poller);
  } else if (!consider(visit, input) && space.key) { /* An edge-triggered socket reports space with all its input. */
    consider(visit, space);
  }
}

static void visit_array(struct visit *visit, const struct pollfd *array, size_t count) {
  for (const struct pollfd *entry = array; entry < array + count; entry++) {
    enum watched asked = watched_by((uint16_t)entry->events), ready = watched_by((uint16_t)entry->revents);
    /* An error or a hang-up ends whichever was asked for. */
    visit_descriptor(visit, entry->fd, visit->poller || (ready && !(ready & asked)) ? asked : ready);
  }
}

static void visit_set(struct visit *visit, const uint64_t *set, int count, enum watched way) {
  size_t words = set && count > 0 ? ((size_t)count + WORD_BITS - 1) / WORD_BITS : 0;
  if (!can_inspect(visit->blocking->call.thread, set, words * sizeof *set)) return;
  for (size_t i = 0; i < words; i++)
    for (uint64_t bits = set[i]; bits; bits &= bits - 1) {
      int fd = (int)i * WORD_BITS + __builtin_ctzll(bits);
      if (fd < count) visit->visited++, visit_descriptor(visit, fd, way);
    }
}

/* How many bits of a select's sets may be read. Some programs pass their limit on descriptors with sets of the usual
 * size, which works as the kernel reads no further than its table goes. That covers each number that was ever open. */
static int length_of_sets(int count) {
  if (likely(count <= FD_SETSIZE)) return count;
  if (count > PEEK(descriptor_limit)) descriptor_of(count - 1); /* It raises the limit if it is open. */
  int limit = PEEK(descriptor_limit);
  return limit >= count ? count : limit > FD_SETSIZE ? limit : FD_SETSIZE;
}

/* Reports whether it has gone through the whole sets. */
static bool visit_sets(struct visit *visit, const long arguments[6]) {
  int length = length_of_sets((int)arguments[0]);
  visit_set(visit, (const uint64_t *)arguments[1], length, WATCHES_INPUT);
  visit_set(visit, (const uint64_t *)arguments[2], length, WATCHES_OUTPUT);
  return length == (int)arguments[0];
}

static void consider_unknown(struct visit *visit) {
  consider(visit, (struct channel){channel_key(UNKNOWN_CHANNEL, image.pid, 0), -1});
}

/* The kernel lists the events in the order in which they came. */
static void visit_events(struct visit *visit, int epoll, const struct epoll_event *events, int count) {
  for (int i = 0; i < count && !visit->earliest; i++) {
    int fd = member_find(member_hash(epoll, events[i].data.u64));
    if (fd < 0) fd = member_find(member_hash(ANY_EPOLL, events[i].data.u64));
    if (fd < 0) consider_unknown(visit);
    else visit_descriptor(visit, fd, watched_by(events[i].events));
  }
}

void poll_begin(struct blocking *blocking, enum use use, const long arguments[6]) {
  struct thread *thread = blocking->call.thread;
  if (!thread || (use == POLLS && !(int)arguments[2])) return;
  struct visit visit = {blocking,
                        .poller = use == POLLS_EPOLL ? epoll_poller() : poller_number(&thread->channels.poller)};
  if (use == SELECTS) visit_sets(&visit, arguments);
  if (use == POLLS || use == POLLS_WITH_MASK) {
    const struct pollfd *array = (const void *)arguments[0];
    size_t count = smaller((unsigned)arguments[1], MOST_POLLED);
    if (can_inspect(thread, array, count * sizeof *array)) visit_array(&visit, array, count);
  }
  blocking_count(blocking, &channel_table->asleep[visit.poller - 1].threads);
}

void poll_end(struct blocking *blocking, enum use use, const long arguments[6], int ready) {
  if (!blocking->count || !blocking_may_have_slept(blocking)) return;
  struct visit visit = {.blocking = blocking};
  blocking->was_quick = true;
  if (use == POLLS_EPOLL) return visit_events(&visit, (int)arguments[0], (const void *)arguments[1], ready);
  if (use != SELECTS)
    return visit_array(&visit, (const void *)arguments[0], smaller((unsigned)arguments[1], MOST_POLLED));
  if (!visit_sets(&visit, arguments) && visit.visited < ready) consider_unknown(&visit);
}
