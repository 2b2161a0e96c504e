/* Annotations: what every marker interface is lowered to. */
#pragma once
#include "track.h"

/* These do everything themselves, and nothing in an untraced thread. Text is copied, and may be text_of(NULL).
 * Levels count from 0 and are kept through pauses. Push and pop return the annotation's, or NO_LEVEL if the thread
 * is untraced or there was nothing to pop. */
enum { NO_LEVEL = -1 };
int annotate_push(struct track *track, struct text name);
int annotate_pop(struct track *track);
void annotate_range_start(struct track *track, struct text name, uint64_t range);
void annotate_range_stop(struct track *track, uint64_t range);
void annotate_mark(struct track *track, struct text name);
void annotate_value(struct track *track, struct text name, double value);

/* For an interface that has no range ids of its own. It is never 0, and works untraced. */
uint64_t annotate_new_range(void);

/* These are for code that has entered the probe, so that several events can share a time. */
int annotate_push_at(struct thread *thread, uint64_t now, struct track *track, struct text name);
int annotate_pop_at(struct thread *thread, uint64_t now, struct track *track);
