/* The one entry of holdup's own API, and how programs find it. */
#include "core/annotate.h"
#include "core/call.h"
#include "core/emit_gen.h"
#include "core/real.h"
#include "markers/label.h"
#include "requests.h"
#include <pthread.h>
#include <unistd.h>

static struct track holdup = {.name = "holdup"};

static struct text name_at(const char *bytes, size_t size) {
  return size == UNTIL_NUL ? text_of(bytes) : (struct text){bytes, size};
}

static void name_thread(struct text name) {
  struct thread *thread = followed_thread();
  if (!thread) return;
  uint64_t now = event_begin(thread);
  emit_rename(&thread->events, now, define_object(thread, (void *)pthread_self(), false), label_text(thread, name));
  thread_leave(thread);
}

static void serve(enum request request, const void *subject, size_t size, double value) {
  switch (request) {
  case REQUEST_ENTER: return (void)annotate_push(&holdup, name_at(subject, size));
  case REQUEST_LEAVE: return (void)annotate_pop(&holdup);
  case REQUEST_MARK: return annotate_mark(&holdup, name_at(subject, size));
  case REQUEST_COUNTER: return annotate_value(&holdup, name_at(subject, size), value);
  case REQUEST_NAME_THREAD: return name_thread(name_at(subject, size));
  case REQUEST_PAUSE: return pause_process(true);
  case REQUEST_RESUME: return pause_process(false);
  default:
    return request < REQUEST_EZTRACE_START ? serve_synchronisation(request, subject, SITE) : serve_eztrace(request);
  }
}

EXPORT long sysconf(int name) {
  if (likely(name != SYSCONF_ENTRY)) return REAL(sysconf)(name);
  image_start();
  return image.directory ? (long)serve : REAL(sysconf)(name);
}
