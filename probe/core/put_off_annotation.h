/* An annotation that begins in a pause may last into the recording. The thread keeps it in mind, and writes it with its
 * true time ahead of its next event. So a loop of annotations leaves nothing in a pause. All of this is for code that
 * has entered the probe. */
#pragma once
#include "track.h"

/* Each returns false if the caller must write the event after all. */
bool put_off_push(struct thread *thread, uint64_t ticks, struct track *track, struct text name, uint32_t level);
bool put_off_range(struct thread *thread, uint64_t ticks, struct track *track, struct text name, uint64_t range);

/* The same for a push whose region a function finds from a number, when it comes to be written. */
typedef uint32_t (*region_finder)(struct thread *thread, struct track *track, uint64_t value);
bool put_off_push_of_value(struct thread *thread, uint64_t ticks, struct track *track, region_finder find,
                           uint64_t value, uint32_t level);

/* Each forgets an annotation that ends in the pause that it began in. If it returns false, the end must be written. */
bool put_off_cancel_push(struct thread *thread, const struct track *track, uint32_t level);
bool put_off_cancel_range(const struct track *track, uint64_t range);

/* For a thread that begins to wait in a pause, and may never wake. Its annotations are written now, but a push that
 * ends in the same pause is still taken back. */
void put_off_show_annotations(struct thread *thread);

void put_off_write_annotations(struct thread *thread);
