/* Locks on files, by flock, fcntl or lockf. */
#pragma once
#include "use.h"

enum { ALL_DESCRIPTORS = -1 };

/* Releases the locks that were taken through a descriptor, as it is about to be closed. */
void file_locks_closing(const struct releaser *by, int fd);

/* A sleep just after a lock was refused is a wait for that lock, as in SQLite's busy handler. Begins it if so. */
bool file_lock_backs_off(struct blocking *blocking, const void *site);
