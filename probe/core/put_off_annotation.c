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

bool put_off_cancel_push(struct thread *thread, const struct track *track, uint32_t level) {
  struct annotation *list = thread->area_states[AREA_PUT_OFF];
  for (uint32_t i = thread->put_off.annotations; i--;) {
    if (list[i].track != track || list[i].claim) continue;
    if (list[i].id != level || list[i].pause != current_pause(thread)) return false;
    list[i].track = NULL;
    return true;
  }
  return false;
}

bool put_off_cancel_range(const struct track *track, uint64_t range) {
  return word_is_paused(PEEK(*pause_word)) &&
         __sync_bool_compare_and_swap(slot_of_range(track, range), claim_of(track, range), 0);
}

void put_off_write_annotations(struct thread *thread) {
  const struct annotation *next = thread->area_states[AREA_PUT_OFF], *end = next + thread->put_off.annotations;
  for (thread->put_off.annotations = 0; next < end; next++) {
    if (!next->track) continue;
    if (next->claim && !__sync_bool_compare_and_swap(slot_of_range(next->track, next->id), next->claim, 0)) continue;
    uint32_t region = next->find ? next->find(thread, next->track, next->value)
                                 : track_region(thread, next->track, (struct text){next->name, next->name_size});
    if (next->claim) emit_range_start(&thread->events, next->ticks, region, next->id);
    else emit_push(&thread->events, next->ticks, region, next->id);
  }
}

static void resume_thread(struct thread *thread) {
  if (thread->put_off.annotations) put_off_write_annotations(thread);
}

AREA(.thread_resume = resume_thread);
