#include "counters.h"
#include "core/call.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "core/settings.h"
#include "core/system.h"
#include "meter.h"

struct counting {
  struct counting *next;
  uint32_t thread; /* its id while the meter is open, else 0 */
  bool has_gap;    /* so it gets no totals */
  uint64_t read_at;
  struct meter meter;
  struct raw_count first[MAX_COUNTERS], latest[MAX_COUNTERS], at_exit[MAX_COUNTERS];
  uint64_t earlier[MAX_COUNTERS]; /* what meters counted that the program has closed */
  uint64_t written[MAX_COUNTERS]; /* the sum of the readings */
};

enum trouble { NO_DESCRIPTOR, REFUSED, CLOSED, NEVER_RAN };

static const char *const troubles[] = {
    [NO_DESCRIPTOR] = "some threads have no counters, for lack of descriptors; raise `ulimit -n`, or ask for fewer",
    [REFUSED] = "some threads have no counters, as the kernel refused them; ask for fewer",
    [CLOSED] =
        "the program closed the descriptors of its counters, so what they counted since the last reading is lost",
    [NEVER_RAN] = "a counter never got its turn on the processor; ask for fewer, or stop other profilers",
};

uint32_t counter_edges;
static uint32_t names[MAX_COUNTERS], warned;
static struct counting *all;

static void warn_once(struct thread *thread, enum trouble trouble) {
  if (!(__atomic_fetch_or(&warned, 1U << trouble, __ATOMIC_RELAXED) & 1U << trouble))
    emit_gave_up(&thread->definitions, ticks_now(), text_of(troubles[trouble]));
}

/* A counter that took turns with others is scaled up to the whole time. */
static uint64_t total_of(const struct counting *counting, uint32_t i, const struct raw_count *count) {
  uint64_t value = count->value - counting->first[i].value;
  if (count->running && count->running < count->enabled)
    value = (uint64_t)((double)value * (double)count->enabled / (double)count->running);
  return larger(counting->written[i], counting->earlier[i] + value);
}

static bool never_ran(const struct raw_count *count) { return count->enabled && !count->running; }

static void open_meter(struct thread *thread, struct counting *counting) {
  int code = meter_open(&counting->meter);
  bool opened = !code && meter_read(thread, &counting->meter, true, counting->first);
  __atomic_store_n(&counting->thread, opened ? thread->id : 0, __ATOMIC_RELEASE);
  if (!opened) warn_once(thread, code == EMFILE || code == ENFILE ? NO_DESCRIPTOR : REFUSED);
}

static NOINLINE void reopen(struct thread *thread, struct counting *counting) {
  if (!image_is_mine()) return; /* A vfork child has descriptors of its own. */
  warn_once(thread, CLOSED);
  POKE(counting->has_gap, true);
  meter_close(&counting->meter);
  for (uint32_t i = 0; i < counter_plan.count; i++) counting->earlier[i] = counting->written[i];
  open_meter(thread, counting);
}

static void take_reading(struct thread *thread, uint64_t ticks) {
  struct counting *counting = thread->area_states[AREA_COUNTERS];
  if (!counting || !counting->thread || larger(ticks, thread->events.ticks) <= counting->read_at) return;
  if (!meter_read(thread, &counting->meter, true, counting->latest)) return reopen(thread, counting);
  if (thread->call.open && thread->status->ticks < ticks) call_write_begin(thread);
  for (uint32_t i = 0; i < counter_plan.count; i++) {
    if (never_ran(&counting->latest[i])) continue;
    uint64_t total = total_of(counting, i, &counting->latest[i]);
    emit_reading(&thread->events, ticks, names[i], total - counting->written[i]);
    counting->written[i] = total;
  }
  counting->read_at = thread->events.ticks;
}

void counters_read(struct thread *thread, uint64_t ticks) {
  if (!is_paused(thread)) take_reading(thread, ticks);
}

void counters_switch(uint32_t edges, bool on) {
  if (!on) __atomic_fetch_and(&counter_edges, ~edges, __ATOMIC_RELAXED);
  else if (counter_plan.count) __atomic_fetch_or(&counter_edges, edges, __ATOMIC_RELAXED);
}

static void write_totals(struct thread *thread, struct counting *counting, uint64_t ticks) {
  uint32_t id = __atomic_load_n(&counting->thread, __ATOMIC_ACQUIRE);
  if (!id || PEEK(counting->has_gap)) return;
  bool own = id == thread->id;
  const struct raw_count *counts = own ? counting->latest : counting->at_exit;
  if (!own && !meter_read(thread, &counting->meter, false, counting->at_exit)) return;
  for (uint32_t i = 0; i < counter_plan.count; i++) {
    if (!own && counter_plan.counters[i].type == TYPE_RUSAGE) continue;
    uint64_t total = own ? counting->written[i] : total_of(counting, i, &counts[i]);
    if (never_ran(&counts[i])) warn_once(thread, NEVER_RAN);
    else emit_counted(&thread->definitions, ticks, id, names[i], total, counts[i].running < counts[i].enabled);
  }
}

static void thread_start(struct thread *thread, uint64_t ticks) {
  if (likely(!counter_plan.count)) return;
  struct counting *counting = thread->area_states[AREA_COUNTERS];
  if (!counting) {
    if (!(counting = thread->area_states[AREA_COUNTERS] = allocate_pages(sizeof *counting)))
      return warn_once(thread, REFUSED);
    do counting->next = PEEK(all);
    while (!__sync_bool_compare_and_swap(&all, counting->next, counting));
  }
  counting->has_gap = false;
  counting->read_at = ticks;
  for (uint32_t i = 0; i < counter_plan.count; i++) counting->earlier[i] = counting->written[i] = 0;
  open_meter(thread, counting);
  for (uint32_t i = 0; counting->thread && i < counter_plan.count; i++)
    emit_reading(&thread->events, ticks, names[i], 0);
}

void counters_sum_up(struct thread *thread, uint64_t ticks) {
  take_reading(thread, ticks);
  for (struct counting *counting = PEEK(all); counting; counting = counting->next)
    write_totals(thread, counting, ticks);
}

static void thread_end(struct thread *thread, uint64_t ticks, bool exiting) {
  struct counting *counting = thread->area_states[AREA_COUNTERS];
  if (likely(!counting)) return;
  if (exiting) return counters_sum_up(thread, ticks);
  take_reading(thread, ticks);
  write_totals(thread, counting, ticks);
  POKE(counting->thread, 0);
  meter_close(&counting->meter);
}

/* So that what was counted in the pause goes to no later stretch. */
static void thread_resume(struct thread *thread) {
  if (likely(!counter_plan.count)) return;
  uint64_t now = ticks_now();
  call_before_event(thread, now);
  take_reading(thread, now);
}

static uint64_t take_number(const char **at) {
  uint64_t number = 0;
  for (; **at >= '0' && **at <= '9'; ++*at) number = number * 10 + (**at - '0');
  *at += !!**at;
  return number;
}

/* Each counter is "TYPE CONFIG LEADER IN_KERNEL NAME ". */
static void read_plan(const char *at) {
  while (at && *at && counter_plan.count < MAX_COUNTERS) {
    struct planned_counter *counter = &counter_plan.counters[counter_plan.count++];
    counter->type = take_number(&at);
    counter->config = take_number(&at);
    counter->leader = take_number(&at);
    counter->in_kernel = take_number(&at);
    for (counter->name.bytes = at; *at && *at++ != ' ';) counter->name.size++;
  }
}

static void image_begins(struct thread *thread, bool forked) {
  if (!forked) read_plan(setting("counters="));
  if (!forked) counters_switch(setting_number("counter-edges=", 0) | EDGE_REQUEST, true);
  /* A child has the descriptors of all its parent's threads. */
  for (; all; all = all->next)
    if (all->thread) meter_close(&all->meter);
  warned = 0;
  for (uint32_t i = 0; i < counter_plan.count; i++) names[i] = define_name(thread, counter_plan.counters[i].name);
}

AREA(image_begins, thread_start, thread_end, thread_resume);
