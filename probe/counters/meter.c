/* A counter needs a descriptor, in a table that belongs to the program. So each moves far above the numbers
 * that the program will be given, and is checked before every use: the program may have closed it. */
#include "meter.h"
#include "core/system.h"
#include "io/unseen.h"
#include <sys/resource.h>

/* The first version of struct perf_event_attr, which every kernel takes. Kernel headers may be missing. */
struct perf_attributes {
  uint32_t type, size;
  uint64_t config, period, sample_type, read_format, flags, unused[2];
};

enum {
  READ_TIMES_AND_GROUP = 1 | 2 | 8,
  DISABLED = 1,
  EXCLUDE_KERNEL = 1 << 5,
  EXCLUDE_HYPERVISOR = 1 << 6,
  OPEN_CLOEXEC = 8,
  IOCTL_ENABLE = 0x2400,
  HIGHEST_FLOOR = 8192, /* the table is copied at every fork */
};
static const unsigned long ioctl_id = 0x80082407;

struct counter_plan counter_plan;

/* Counters get the last quarter of the allowed numbers at most. */
static long move_aside(long fd) {
  struct rlimit limit = {0};
  KERNEL(getrlimit, RLIMIT_NOFILE, &limit);
  uint64_t floor = smaller(limit.rlim_cur - limit.rlim_cur / 4, HIGHEST_FLOOR);
  long moved = KERNEL(fcntl, fd, F_DUPFD_CLOEXEC, floor);
  KERNEL(close, fd);
  if (failed(moved) || moved - floor < limit.rlim_cur / 4) return moved;
  KERNEL(close, moved);
  return -EMFILE;
}

static long open_counter(const struct planned_counter *counter, int leader) {
  struct perf_attributes attributes = {.type = counter->type,
                                       .size = sizeof attributes,
                                       .config = counter->config,
                                       .read_format = READ_TIMES_AND_GROUP,
                                       .flags = (counter->leader ? DISABLED : 0) |
                                                (counter->in_kernel ? 0 : EXCLUDE_KERNEL | EXCLUDE_HYPERVISOR)};
  long fd = KERNEL(perf_event_open, &attributes, 0, -1, counter->leader ? -1 : leader, OPEN_CLOEXEC);
  return failed(fd) ? fd : move_aside(fd);
}

static bool is_ours(const struct meter *meter, uint32_t i) {
  uint64_t id = 0;
  return meter->fds[i] >= 0 && !KERNEL(ioctl, meter->fds[i], ioctl_id, &id) && id == meter->ids[i];
}

int meter_open(struct meter *meter) {
  for (uint32_t i = 0; i < counter_plan.count; i++) meter->fds[i] = -1;
  int leader = -1;
  for (uint32_t i = 0; i < counter_plan.count; i++) {
    const struct planned_counter *counter = &counter_plan.counters[i];
    if (counter->type == TYPE_RUSAGE) continue;
    long fd = open_counter(counter, leader);
    if (failed(fd)) return meter_close(meter), (int)-fd;
    KERNEL(ioctl, fd, ioctl_id, &meter->ids[i]);
    meter->fds[i] = (int)fd;
    if (counter->leader) leader = (int)fd;
  }
  /* Members that join a running group may not count until the thread is next switched in. */
  for (uint32_t i = 0; i < counter_plan.count; i++)
    if (counter_plan.counters[i].leader && meter->fds[i] >= 0) KERNEL(ioctl, meter->fds[i], IOCTL_ENABLE);
  return 0;
}

void meter_close(struct meter *meter) {
  for (uint32_t i = 0; i < counter_plan.count; i++) {
    if (is_ours(meter, i)) KERNEL(close, meter->fds[i]);
    meter->fds[i] = -1;
  }
}

static NOINLINE struct raw_count read_usage(uint64_t wanted) {
  uint64_t words[sizeof(struct rusage) / sizeof(uint64_t)] = {0}, sum = 0;
  KERNEL(getrusage, RUSAGE_THREAD, words);
  for (unsigned i = 0; i < COUNT(words); i++) sum += wanted >> i & 1 ? words[i] : 0;
  return (struct raw_count){sum, 0, 0};
}

static NOINLINE bool read_group(struct thread *reader, const struct meter *meter, uint32_t first, uint32_t size,
                                struct raw_count *counts) {
  struct {
    uint64_t size, enabled, running, values[MAX_COUNTERS];
  } group;
  group.size = 0;
  long bytes = is_ours(meter, first) ? KERNEL(read, meter->fds[first], &group, sizeof group) : -EBADF;
  if (failed(bytes) || group.size != size) return false;
  unseen_explain(reader, bytes, 0);
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the kernel has filled it
  for (uint32_t i = 0; i < size; i++) counts[i] = (struct raw_count){group.values[i], group.enabled, group.running};
  return true;
}

bool meter_read(struct thread *reader, const struct meter *meter, bool own, struct raw_count counts[MAX_COUNTERS]) {
  for (uint32_t first = 0, size; first < counter_plan.count; first += size) {
    const struct planned_counter *counter = &counter_plan.counters[first];
    for (size = 1; first + size < counter_plan.count && !counter[size].leader;) size++;
    if (counter->type != TYPE_RUSAGE && !read_group(reader, meter, first, size, counts + first)) return false;
    if (counter->type == TYPE_RUSAGE && own) counts[first] = read_usage(counter->config);
  }
  return true;
}
