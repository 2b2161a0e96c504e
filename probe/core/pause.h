/* Pausing a process or one thread.
 *
 * The trace says when each pause began and ended, and readers leave that time out whatever the events say.
 * So no thread has to notice an edge, and skipping events meanwhile only saves time and space.
 *
 * While paused, traced_thread() returns NULL and followed_thread() does not. What must be right after the
 * resume is still followed: threads, processes, teams, held locks and the call in the status. The functions
 * of call.h and team.h take either thread, and drop what lies within one pause. */
#pragma once
#include "base.h"
#include "format_gen.h"
#include <sys/types.h>

struct thread;

/* The header's control word: the time of its last change, above the reasons why the process is paused. */
extern HIDDEN uint64_t *pause_word;

static inline bool word_is_paused(uint64_t word) { return word & ((1 << REASON_BITS) - 1); }

/* These two are for the program's own requests, from outside the probe. Each sets a flag, and does not count.
 * A thread records while neither it nor its process is paused, and `holdup pause` is not the program's to undo. */
void pause_process(bool paused);

/* A `tid` of 0 is the caller. Returns false if the process has no such thread. */
bool pause_thread(pid_t tid, bool paused);

/* The rest is for the core. */

/* Sets the new stream's control word from the parent's, and from the recorder's wishes. */
void pause_start(uint64_t *word, bool forked);

/* Writes the changes of the control word that the stream lacks. The thread has entered the probe. */
void pause_log(struct thread *thread);

/* Pauses the process until the recorder has made room. */
void pause_for_room(void);

/* The thread's first step after a pause. Returns it, or NULL if it is paused again. */
struct thread *pause_wake(struct thread *thread);
