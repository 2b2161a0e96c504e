#include "put_off_annotation.h"
#include "emit_gen.h"
#include "system.h"

enum { MAX_PUT_OFF = 128, LONGEST_NAME = 448, RANGE_SLOTS = 1 << 12 };

struct annotation {
  struct track *track; /* NULL once it has ended */
  uint64_t ticks, pause;
  uint64_t id;        /* a range's, or else the level */
  uint64_t claim;     /* of a range, or else 0 */
  region_finder find; /* NULL if it has a name */
  uint64_t value;
  struct written {
    uint8_t *start, *end; /* NULL until the push is in the stream */
    uint64_t ticks_before;
    uint32_t sequence;
  } written;
  size_t name_size;
  char name[LONGEST_NAME];
};

/* Any thread may stop a range. Whoever takes its claim out of this table first decides whether it is written. */
static uint64_t range_claims[RANGE_SLOTS];

static uint64_t *slot_of_range(const struct track *track, uint64_t range) {
  return &range_claims[(hash_with(0, (uintptr_t)track) + range) % RANGE_SLOTS];
}

/* It holds only for the present pause. */
static uint64_t claim_of(const struct track *track, uint64_t range) {
  return hash_with(hash_with(hash_with(0, PEEK(*pause_word)), (uintptr_t)track), range) | 1;
}

static bool is_open(const struct annotation *annotation) {
  return annotation->track &&
         (!annotation->claim || PEEK(*slot_of_range(annotation->track, annotation->id)) == annotation->claim);
}

static void copy_name(struct annotation *to, struct text name) {
  for (size_t i = 0; i < name.size; i++) to->name[i] = name.bytes[i];
  to->name_size = name.size;
}

static void drop_ended(struct thread *thread) {
  struct annotation *list = thread->area_states[AREA_PUT_OFF];
  uint32_t *count = &thread->put_off.annotations, kept = 0;
  while (*count && !is_open(&list[*count - 1])) --*count;
  if (*count < MAX_PUT_OFF) return;
  for (uint32_t i = 0; i < *count; i++)
    if (is_open(&list[i])) list[kept++] = list[i];
  *count = kept;
}

static struct annotation *add(struct thread *thread, uint64_t ticks, struct track *track, struct text name) {
  void **list = &thread->area_states[AREA_PUT_OFF];
  if (name.size > LONGEST_NAME || (!*list && !(*list = allocate_pages(MAX_PUT_OFF * sizeof(struct annotation)))))
    return NULL;
  drop_ended(thread);
  if (thread->put_off.annotations == MAX_PUT_OFF) return NULL;
  struct annotation *added = (struct annotation *)*list + thread->put_off.annotations++;
  added->track = track;
  added->ticks = ticks;
  added->pause = current_pause(thread);
  added->claim = 0;
  added->find = NULL;
  added->written.start = NULL;
  copy_name(added, name);
  thread->put_off.any = true;
  thread->events.repeatable = 0; /* The next wait must not take the short way past this. */
  return added;
}

bool put_off_push(struct thread *thread, uint64_t ticks, struct track *track, struct text name, uint32_t level) {
  struct annotation *added = add(thread, ticks, track, name);
  if (added) added->id = level;
  return added;
}

bool put_off_push_of_value(struct thread *thread, uint64_t ticks, struct track *track, region_finder find,
                           uint64_t value, uint32_t level) {
  struct annotation *added = add(thread, ticks, track, text_of(NULL));
  if (!added) return false;
  added->id = level;
  added->find = find;
  added->value = value;
  return true;
}

bool put_off_range(struct thread *thread, uint64_t ticks, struct track *track, struct text name, uint64_t range) {
  /* The thread that stops it may be recording, unless the whole process is paused. */
  struct annotation *added = word_is_paused(PEEK(*pause_word)) ? add(thread, ticks, track, name) : NULL;
  if (!added) return false;
  added->id = range;
  added->claim = claim_of(track, range);
  if (__sync_bool_compare_and_swap(slot_of_range(track, range), 0, added->claim)) return true;
  thread->put_off.annotations--;
  return false;
}

/* Returns false if other events follow it. */
static bool take_back(struct stream *out, const struct written *written) {
  if (written->sequence != out->sequence || written->end != out->at) return false;
  stream_take_back(out, written->start, written->ticks_before);
  return true;
}

bool put_off_cancel_push(struct thread *thread, const struct track *track, uint32_t level) {
  struct annotation *list = thread->area_states[AREA_PUT_OFF];
  for (uint32_t i = thread->put_off.annotations; i--;) {
    if (list[i].track != track || list[i].claim) continue;
    if (list[i].id != level || list[i].pause != current_pause(thread)) return false;
    if (list[i].written.start && !take_back(&thread->events, &list[i].written)) return false;
    list[i].track = NULL;
    return true;
  }
  return false;
}

bool put_off_cancel_range(const struct track *track, uint64_t range) {
  return word_is_paused(PEEK(*pause_word)) &&
         __sync_bool_compare_and_swap(slot_of_range(track, range), claim_of(track, range), 0);
}

static void write_annotation(struct thread *thread, struct annotation *annotation) {
  struct track *track = annotation->track;
  struct stream *out = &thread->events;
  if (!track || annotation->written.start) return;
  if (annotation->claim && !__sync_bool_compare_and_swap(slot_of_range(track, annotation->id), annotation->claim, 0))
    return;
  uint32_t region = annotation->find
                        ? annotation->find(thread, track, annotation->value)
                        : track_region(thread, track, (struct text){annotation->name, annotation->name_size});
  if (annotation->claim) return emit_range_start(out, annotation->ticks, region, annotation->id);
  if (!stream_make_room(out, EVENT_FRAME + 2 * MAX_VARINT)) return;
  annotation->written = (struct written){.start = out->at, .ticks_before = out->ticks, .sequence = out->sequence};
  emit_push(out, annotation->ticks, region, annotation->id);
  annotation->written.end = out->at;
}

static void write_first(struct thread *thread, uint32_t count) {
  struct annotation *list = thread->area_states[AREA_PUT_OFF];
  for (uint32_t i = 0; i < count; i++) write_annotation(thread, &list[i]);
}

void put_off_show_annotations(struct thread *thread) { write_first(thread, thread->put_off.annotations); }

void put_off_write_annotations(struct thread *thread) {
  uint32_t count = thread->put_off.annotations;
  thread->put_off.annotations = 0;
  write_first(thread, count);
}

static void resume_thread(struct thread *thread) {
  if (thread->put_off.annotations) put_off_write_annotations(thread);
}

/* Whether another thread has an annotation from an earlier pause that the trace lacks. */
static bool keeps_any_back(const struct thread *other) {
  const struct annotation *list = other->area_states[AREA_PUT_OFF];
  for (uint32_t i = 0; list && i < PEEK(other->put_off.annotations); i++)
    if (PEEK(list[i].track) && !list[i].written.start && list[i].pause != current_pause(other) &&
        (!list[i].claim || PEEK(*slot_of_range(list[i].track, list[i].id)) == list[i].claim))
      return true;
  return false;
}

static void end_thread(struct thread *thread, uint64_t ticks, bool exiting) {
  for (const struct thread *other = exiting ? threads_first() : NULL; other; other = other->next)
    if (other != thread && keeps_any_back(other))
      return emit_gave_up(&thread->definitions, ticks,
                          text_of("a thread began an annotation in a pause, and then slept to the end in a system call "
                                  "that holdup cannot see, so that annotation is missing; resume before it begins"));
}

AREA(.thread_resume = resume_thread, .thread_end = end_thread);
