/* A track says who made a region, such as "roctx". Tracks and labels outlive forks, which their ids do not. */
#pragma once
#include "define.h"

/* Set only the name, and never free it: `static struct track roctx = {.name = "roctx"};` */
struct track {
  const char *name;
  uint64_t cached;
  uint32_t index; /* from 1, once a thread has pushed on it */
};

/* A region whose name never changes. */
struct label {
  struct track *track;
  const char *name;
  uint64_t cached;
};

/* An id is cached in one word with the generation that it belongs to. */
static inline uint32_t cached_id(const uint64_t *cached) {
  uint64_t word = __atomic_load_n(cached, __ATOMIC_ACQUIRE);
  return word >> 32 == (uint32_t)PEEK(image.generation) ? (uint32_t)word : 0;
}

static inline uint32_t cache_id(uint64_t *cached, uint32_t id) { // NOLINT(readability-non-const-parameter)
  __atomic_store_n(cached, PEEK(image.generation) << 32 | id, __ATOMIC_RELEASE);
  return id;
}

/* These are for code that has entered the probe. */

static inline uint32_t track_id(struct thread *thread, struct track *track) {
  uint32_t id = cached_id(&track->cached);
  return likely(id) ? id : cache_id(&track->cached, define_name(thread, text_of(track->name)));
}

/* Copies the text, which may hold any bytes. A NULL string has the empty name. */
static inline uint32_t track_region(struct thread *thread, struct track *track, struct text name) {
  return define_region(thread, track_id(thread, track), name, 0);
}

/* The function that holds an address. Subtract one from a return address. */
static inline uint32_t track_function(struct thread *thread, struct track *track, uintptr_t address) {
  return define_region(thread, track_id(thread, track), (struct text){0}, define_address(thread, address, 0));
}

static inline uint32_t label_region(struct thread *thread, struct label *label) {
  uint32_t id = cached_id(&label->cached);
  return likely(id) ? id : cache_id(&label->cached, track_region(thread, label->track, text_of(label->name)));
}
