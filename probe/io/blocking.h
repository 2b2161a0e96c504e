/* Calls that may block on the outside. One is recorded only if the thread really went to sleep in it. */
#pragma once
#include "core/call.h"

/* As a call's kind, it stands for the kind of its descriptor. */
enum { BY_DESCRIPTOR = KIND_WORK };

struct blocking {
  struct call call;
  int fd; /* negative unless the kind is the descriptor's */
};

void blocking_begin(struct blocking *blocking, int kind, int fd, const void *site);
void blocking_end(struct blocking *blocking, int code);

/* Call it when a descriptor is closed, as its number will be used again. */
void descriptor_forget(int fd);

enum wait_kind kind_of_mode(mode_t mode);
