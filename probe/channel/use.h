/* What each call that may block does to channels: which waits it may end, and which channel it may wait on. */
#pragma once
#include "descriptor.h"
#include "io/blocking.h"

/* The call's arguments are a, b, c and so on. */
enum use {
  NO_USE,
  TAKES,            /* from the descriptor a */
  GIVES,            /* to the descriptor a */
  GIVES_TO_ADDRESS, /* the same, or to the address e, of size f */
  GIVES_MESSAGE,    /* the same, or to the address in the header b */
  MOVES_TO_B,       /* from a */
  MOVES_TO_C,
  MAPS_PAGES, /* whichever way a goes */
  CONNECTS,
  ACCEPTS,
  SHUTS_DOWN,
  DROPS, /* closes a */
  OPENS_FILE,
  OPENS_FILE_STREAM,
  TAKES_FROM_QUEUE, /* whose System V id is a */
  GIVES_TO_QUEUE,
  AWAITS_SIGNAL,
  SLEEPS,
  POLLS,
  POLLS_WITH_MASK, /* whose timeout is a pointer */
  SELECTS,
  POLLS_EPOLL,
};

/* Whether a call only reads or writes the descriptor a. */
static inline bool transfers(enum use use) { return use >= TAKES && use <= GIVES_MESSAGE; }

/* Call these inside an open `blocking`, just before and just after the real call. use_end returns the call's code. */
void use_begin(struct blocking *blocking, enum use use, const long arguments[6], const void *site);
int use_end(struct blocking *blocking, enum use use, const long arguments[6], long result);

/* Releases all who wait for a descriptor's other side, as it is about to be closed. */
void descriptor_closing(const struct releaser *by, int fd);

static inline struct releaser releaser_in(const struct blocking *blocking, const void *site) {
  return (struct releaser){followed_thread(), blocking->call.thread ? &blocking->call : NULL, site};
}

/* Makes the call wait for input, which frees space. */
static inline void take_from(struct blocking *blocking, const struct releaser *by, struct channel input) {
  if (fills_up(input.key)) release_if_awaited(by, (struct channel){input.key | FOR_SPACE, input.handle}, WAKES_ONE);
  blocking_await(blocking, input);
}
