#include "unseen.h"
#include "core/emit_gen.h"
#include "core/system.h"

struct moved {
  uint64_t read, written;
};

static struct io_state *all;

static uint64_t take_field(const char **at) {
  uint64_t number = 0;
  while (**at && **at != ' ') ++*at;
  for (*at += !!**at; **at >= '0' && **at <= '9'; ++*at) number = number * 10 + (**at - '0');
  return number;
}

/* A process's own file would include the children that it has reaped. Returns how much it read itself. */
static size_t ask_kernel(struct thread *thread, pid_t tid, struct moved *moved) {
  char path[48];
  struct builder out = builder_on(path, sizeof path);
  append(&out, "/proc/self/task/");
  append_number(&out, tid, 10);
  append(&out, "/io");
  struct text text = read_start(path, io_state(thread)->text, PATH_MAX);
  moved->read = take_field(&text.bytes);
  moved->written = take_field(&text.bytes);
  return text.size;
}

void unseen_image_start(void) { all = NULL; }

void unseen_thread_start(struct thread *thread) {
  struct io_state *state = io_state(thread);
  if (!state) {
    if (!(state = thread->area_states[AREA_IO] = allocate_pages(sizeof *state))) return;
    do state->next = PEEK(all);
    while (!__sync_bool_compare_and_swap(&all, state->next, state));
  }
  struct moved before;
  size_t own = ask_kernel(thread, thread->tid, &before);
  state->tid = thread->tid;
  state->read = before.read + own;
  state->written = before.written;
  __atomic_store_n(&state->thread, own ? thread->id : 0, __ATOMIC_RELEASE);
}

static void check(struct thread *thread, struct io_state *state, uint64_t ticks) {
  uint32_t id = __atomic_exchange_n(&state->thread, 0, __ATOMIC_ACQUIRE);
  struct moved counted;
  if (!id || !ask_kernel(thread, state->tid, &counted)) return;
  emit_io_unseen(&thread->definitions, ticks, id, counted.read - smaller(counted.read, PEEK(state->read)),
                 counted.written - smaller(counted.written, PEEK(state->written)));
}

void unseen_thread_end(struct thread *thread, uint64_t ticks, bool exiting) {
  if (!io_state(thread)) return;
  check(thread, io_state(thread), ticks);
  for (struct io_state *state = exiting ? PEEK(all) : NULL; state; state = state->next) check(thread, state, ticks);
}
