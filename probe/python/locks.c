/* Up to 3.12, each Lock, RLock and SimpleQueue has a semaphore, and so has each of multiprocessing's locks. Later
 * versions park: a thread waits on a semaphore on its own stack, and the word before that is the address which it
 * really waits on. Either way, the object is among the values of the Python frame that made the call.
 *
 * A Condition makes a new Lock for each wait. Its waits are recorded on the Condition itself.
 *
 * Python soon gives a freed object's address to another. So where the probe chooses an object's address, it puts a
 * tag in the top bits, which follows from the kind of wait and, for a Condition, from the code that waits. */
#include "locks.h"
#include "frames.h"
#include "objects.h"

enum {
  MOST_SLOTS = 256,
  ALIASES = 1024,
  RESERVED = 1,
  TAG_SHIFT = 52,
  CALLERS = 4,          /* enough to get from Condition.wait to the user's line */
  SEMLOCK_MAXIMUM = 20, /* after the header of multiprocessing's SemLock: its semaphore, owner and count */
};

/* Where a waiter tells the thread that posts its semaphore which object that stands for. One that finds its place taken
 * goes by the semaphore. */
static struct alias { uintptr_t semaphore, object; } aliases[ALIASES];

static struct alias *alias_of(const void *semaphore) { return &aliases[hash_with(0, (uintptr_t)semaphore) % ALIASES]; }

static bool set_alias(struct call *call, uintptr_t object, uint64_t tag) {
  const void *semaphore = (const void *)call->object;
  struct alias *alias = alias_of(semaphore);
  bool mine = __sync_bool_compare_and_swap(&alias->semaphore, 0, RESERVED);
  if (mine) {
    POKE(alias->object, object ^ tag << TAG_SHIFT);
    __atomic_store_n(&alias->semaphore, (uintptr_t)semaphore, __ATOMIC_RELEASE);
  }
  call->object = python_awaited_object(semaphore);
  return mine;
}

void python_wait_ends(const void *semaphore) { POKE(alias_of(semaphore)->semaphore, 0); }

/* The child of a fork has none of the threads that waited. */
static void forget_aliases(struct thread *thread, bool forked) {
  (void)thread;
  for (size_t i = 0; forked && python.loaded && i < ALIASES; i++)
    if (aliases[i].semaphore) aliases[i].semaphore = 0;
}
AREA(.image_start = forget_aliases);

const volatile void *python_awaited_object(const void *semaphore) {
  struct alias *alias = alias_of(semaphore);
  bool has_alias = __atomic_load_n(&alias->semaphore, __ATOMIC_ACQUIRE) == (uintptr_t)semaphore;
  return has_alias ? (const void *)PEEK(alias->object) : semaphore;
}

static uintptr_t slot_of(struct reader *reader, const struct python_frame *frame, size_t index) {
  return without_tag(read_word(reader, frame->address + python.layout->frame.slots + index * sizeof(void *)));
}

/* Returns the object in a frame whose first field is the semaphore, or lies at `parked_on`, or else 0. The frame may
 * hold one of its methods instead. Slots above the top of the value stack are stale, so the kernel checks each. */
static uintptr_t find_object(struct reader *reader, const struct python_frame *frame, uintptr_t semaphore,
                             uintptr_t parked_on) {
  const struct python_layout *layout = python.layout;
  size_t locals = layout->code.locals ? read_int(reader, frame->code + layout->code.locals) : 0;
  size_t slots = layout->code.locals ? locals + read_int(reader, frame->code + layout->code.stack_size)
                                     : field_of(reader, frame->address, 0);
  for (size_t i = 0; i < smaller(slots, MOST_SLOTS); i++) {
    uintptr_t object = slot_of(reader, frame, i);
    if (!object || (i >= locals && !reader_check_page(reader, object / PAGE))) continue;
    if (type_of(reader, object) == python.method_type) {
      object = field_of(reader, object, METHOD_SELF);
      if (!reader_check_page(reader, object / PAGE)) continue;
    }
    if (parked_on ? object + layout->object.header == parked_on : field_of(reader, object, 0) == semaphore)
      return object;
  }
  return 0;
}

/* Returns the Condition if the frame is its `wait`, or else 0. */
static uintptr_t waiting_condition(struct reader *reader, const struct python_frame *frame) {
  const struct python_layout *layout = python.layout;
  uintptr_t name = read_word(reader, frame->code + layout->code.name);
  if (layout->minor >= 11) return string_is(reader, name, "Condition.wait") ? slot_of(reader, frame, 0) : 0;
  uintptr_t first = string_is(reader, name, "wait") ? slot_of(reader, frame, 0) : 0;
  return first && type_is(reader, first, "Condition") ? first : 0;
}

/* Returns 0 for an object of another type. */
static enum wait_kind kind_of(struct reader *reader, uintptr_t object) {
  if (type_is(reader, object, "_thread.lock")) return KIND_LOCK;
  if (type_is(reader, object, "_thread.RLock")) return KIND_RLOCK;
  if (type_is(reader, object, "_queue.SimpleQueue")) return KIND_QUEUE;
  if (!type_is(reader, object, "_multiprocessing.SemLock")) return KIND_WORK;
  bool is_lock = read_int(reader, object + python.layout->object.header + SEMLOCK_MAXIMUM) == 1;
  return is_lock ? KIND_PROCESS_LOCK : KIND_SEMAPHORE;
}

/* Up to 3.12, a thread holds a Lock until it ends, and Thread.join takes that. */
static bool is_joining(struct reader *reader, const struct python_frame *frame) {
  uintptr_t name = read_word(reader, frame->code + python.layout->code.name);
  return string_is(reader, name, python.layout->minor >= 11 ? "Thread._wait_for_tstate_lock" : "_wait_for_tstate_lock");
}

static uint64_t hash_of_frames(const struct python_thread *own) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < own->count; i++) hash = hash_with(hash, own->frames[i].key);
  return hash;
}

static bool describe(struct thread *thread, struct python_thread *own, struct call *call, bool in_interpreter) {
  struct reader *reader = &own->reader;
  const struct python_frame *frame = &own->frames[0];
  uintptr_t semaphore = (uintptr_t)call->object;
  bool parked = in_interpreter && python.layout->minor >= 13 && on_own_stack(thread, semaphore);
  uintptr_t awaited = parked ? read_word(reader, semaphore - sizeof(void *)) : 0;
  uintptr_t object = own->count ? find_object(reader, frame, semaphore, awaited) : 0;
  enum wait_kind kind = object ? kind_of(reader, object) : KIND_WORK;
  if (!kind && (!in_interpreter || !python.alone)) return false;
  uintptr_t condition = kind == KIND_LOCK ? waiting_condition(reader, frame) : 0;
  if (condition) {
    call->kind = KIND_CONDITION;
    return set_alias(call, condition, hash_of_frames(own));
  }
  if (kind == KIND_LOCK && is_joining(reader, frame)) {
    call->kind = KIND_THREAD_JOIN;
    return set_alias(call, semaphore, call->kind);
  }
  /* The rest are the interpreter's own. A thread that parks on a mutex passes an argument, and on an event none. */
  if (!kind) kind = !parked || read_word(reader, semaphore - 2 * sizeof(void *)) ? KIND_OBJECT_LOCK : KIND_SEMAPHORE;
  call->kind = kind;
  return awaited && set_alias(call, awaited, in_range(python.runtime, awaited) ? 0 : kind);
}

bool python_wait_begins(struct call *call) {
  struct thread *thread = followed_thread();
  bool in_interpreter = in_range(python.module, (uintptr_t)call->site);
  if (!thread || (!in_interpreter && !call->shared)) return false;
  THREAD_ENTER(thread);
  uintptr_t state = python_thread_state(thread, in_interpreter);
  struct python_thread *own = state ? python_thread_of(thread) : NULL;
  if (own) read_python_frames(own, state, CALLERS);
  bool has_alias = own && describe(thread, own, call, in_interpreter);
  thread_leave(thread);
  return has_alias;
}
