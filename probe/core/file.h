/* The process image's stream on disk. */
#pragma once
#include "format_gen.h"
#include "text.h"

/* Starts a new file in the directory. After a fork, this forgets the parent's. */
bool file_create(const char *directory, const char *host, long pid);

struct header *file_header(void);

/* Returns space that is safe to write, and zero after the chunk's record. `size` is a power of two. If there is
 * none, it stops the recording. */
struct chunk *file_allocate(uint32_t size);

/* Fills in the record, so that a reader never takes it for what it was before. */
void file_publish(struct chunk *chunk, struct chunk record);

/* Marks a chunk as finished, and takes it out of the program's resident memory. */
void file_seal(struct chunk *chunk);

/* Grows the file by a large hole, before the program gives up its right to the path. */
void file_grow_ahead(void);

/* Notes why the stream ends here. */
void file_mark_stopped(int code);
