/* Creating, naming, joining and detaching threads. */
#include "life.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/sampler.h"
#include "core/stack.h"
#include "own.h"
#include "traced.h"

int pthread_clockjoin_np(pthread_t, void **, clockid_t, const struct timespec *);

/* A small stack gets room for the frames of the probe's wrappers. */
enum { SMALL_STACK = 128 << 10, STACK_PADDING = 8 << 10, LONGEST_NAME = 15 };

static void *start_thread(void *state) {
  struct thread *thread = state;
  void *(*routine)(void *) = thread->start.routine, *argument = thread->start.argument;
  thread_attach(thread);
  return routine(argument);
}

/* Returns the attributes to use, which may be `padded`. */
static const pthread_attr_t *plan_stack(const pthread_attr_t *attributes, pthread_attr_t *padded, size_t *size) {
  if (!attributes) {
    pthread_attr_init(padded);
    pthread_attr_getstacksize(padded, size);
    pthread_attr_destroy(padded);
    return NULL;
  }
  void *low;
  pthread_attr_getstack(attributes, &low, size);
  bool programs_own = (uintptr_t)low + *size != 0 && low;
  pthread_attr_getstacksize(attributes, size);
  if (programs_own || *size >= SMALL_STACK) return attributes;
  *padded = *attributes;
  pthread_attr_setstacksize(padded, *size += STACK_PADDING);
  return padded;
}

int traced_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument,
                  const void *site) {
  image_start();
  int result;
  if (starts_own_thread(routine) && own_thread_create(handle, attributes, routine, argument, &result)) return result;
  struct thread *creator = followed_thread(), *thread = creator ? thread_take() : NULL;
  if (!thread) return REAL(pthread_create)(handle, attributes, routine, argument);
  pthread_attr_t padded;
  attributes = plan_stack(attributes, &padded, &thread->start.stack_size);
  thread->start.routine = routine;
  thread->start.argument = argument;
  THREAD_ENTER(creator);
  uint64_t now = ticks_now();
  call_before_event(creator, now);
  emit_create(&creator->events, now, thread->id, stack_or_site(creator, site, now));
  thread_leave(creator);
  result = REAL(pthread_create)(handle, attributes, start_thread, thread);
  if (!result) return 0;
  thread_give_back(thread);
  sampler_claim_signal();
  return result;
}

EXPORT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *),
                          void *argument) {
  return traced_create(handle, attributes, routine, argument, SITE);
}

int traced_join(pthread_t handle, void **result, struct deadline deadline, const void *site) {
  struct call call = {KIND_JOIN, site, (void *)handle, .timed = deadline.time};
  call_begin(&call);
  int code = BY_DEADLINE(deadline, pthread_join, pthread_timedjoin_np, pthread_clockjoin_np, handle, result);
  call_end(&call, code);
  return code;
}

EXPORT int pthread_join(pthread_t handle, void **result) { return traced_join(handle, result, NEVER, SITE); }

EXPORT int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *time) {
  return traced_join(handle, result, AT(time), SITE);
}

static int clock_join(pthread_t handle, void **result, clockid_t clock, const struct timespec *time) {
  return traced_join(handle, result, ON_CLOCK(clock, time), SITE);
}
EXPORT_SINCE(clock_join, pthread_clockjoin_np, "2.31");

EXPORT int pthread_tryjoin_np(pthread_t handle, void **result) {
  struct call call = {KIND_JOIN, SITE, (void *)handle, .timed = true};
  call_begin(&call);
  int code = REAL(pthread_tryjoin_np)(handle, result);
  if (code == EBUSY) call_discard(&call);
  else call_end(&call, code);
  return code;
}

/* Without a name, it records a detach. */
static void record_change(pthread_t handle, const char *name) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  THREAD_ENTER(thread);
  uint64_t now = ticks_now();
  call_before_event(thread, now);
  uint32_t object = define_object(thread, (void *)handle, false);
  struct text text = {name, 0};
  while (name && text.size < LONGEST_NAME && name[text.size]) text.size++;
  if (name) emit_rename(&thread->events, now, object, text);
  else emit_detach(&thread->events, now, object);
  thread_leave(thread);
}

void record_own_name(const char *name) { record_change(pthread_self(), name); }

EXPORT int pthread_detach(pthread_t handle) {
  record_change(handle, NULL); /* Afterwards the handle may be another thread's. */
  return REAL(pthread_detach)(handle);
}

EXPORT int pthread_setname_np(pthread_t handle, const char *name) {
  int result = REAL(pthread_setname_np)(handle, name);
  if (!result) record_change(handle, name);
  return result;
}
