/* Which file a descriptor stands for. */
#pragma once
#include "core/thread.h"

struct identity {
  uint32_t name; /* 0 if the descriptor is not open */
  enum wait_kind kind;
};

/* Call it inside the probe. */
struct identity identify(struct thread *thread, int fd);

/* Call it when a descriptor is opened or closed, since a new file may get a deleted one's inode. */
void identity_forget(int fd);
