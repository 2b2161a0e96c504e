/* Passes descriptors to the recorder, which holds the files open in case the run deletes them.
 * internal/record/openfiles/modules.go has the other end. The probe waits for nothing, and keeps no descriptor. */
#pragma once
#include "text.h"
#include <sys/types.h>

struct handover {
  long connection; /* made for the first file */
  pid_t recorder;
  bool tried;
};

/* Starts from a zeroed struct. Returns whether the file was passed on. */
bool handover_send(struct handover *handover, const char *path);
void handover_end(struct handover *handover);

/* Writes a path by which a file that the recorder holds can be reached, wherever it is by now. */
bool handover_find(dev_t device, ino_t inode, char *path, size_t size);
