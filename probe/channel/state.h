/* What a thread remembers of channels from one call to the next. */
#pragma once
#include "core/base.h"

/* A file lock that the thread has just tried in vain. */
struct refusal {
  uint64_t ticks; /* 0 if there is none */
  uint64_t queue; /* the key that its waiters are counted under */
  uint32_t object;
  int holder;
};

struct channel_state {
  struct refusal refusal;
  uint64_t semaphore_taken, semaphore_lock; /* the last that it waited on, and the last that it then posted itself */
  uint8_t poller;
  bool switches_guessed; /* its count of voluntary switches was not read, but raised by one */
};
