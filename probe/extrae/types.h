/* What is known of each of the program's event types, and the region that stands for each value. */
#pragma once
#include "core/track.h"
#include "markers/lasting.h"

enum { MAX_TYPES = 4096 };

struct event_type {
  struct lasting lasting;
  struct track track;
  uint32_t index, value_count;
  bool nests;   /* a value goes on top of the one before, instead of ending it */
  bool follows; /* its values belong to the virtual thread */
  bool is_code;
  char track_name[sizeof "extrae:4294967295"];
};

/* All of these are for code that has entered the probe. */

/* NULL for any past the first MAX_TYPES. */
struct event_type *type_numbered(struct thread *thread, uint32_t number);

/* Every type's index is below this. */
uint32_t type_count(void);

uint32_t type_region(struct thread *thread, struct event_type *type, uint64_t value);

/* A value with a label gets a region of its own, however many values the type has had. */
void type_note_label(struct event_type *type, uint64_t value);
void type_note_address_label(uint64_t address);
