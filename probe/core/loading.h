/* Tells the probe's folders of libraries as they are loaded. A static program has none. */
#pragma once
#include "real.h"

/* Objects that the loader has relocated, and whose constructors have not run yet. No other thread can load or unload
 * meanwhile. Rarely, an object is in two loads. */
struct load {
  const struct link_map *first; /* the others follow it, to the end of the loader's list */
  size_t first_index;           /* its position in that list */
  bool at_start;                /* they came with the program */
};

/* Listeners run in this order. */
enum load_step {
  LOAD_DEFINITIONS, /* changes which address a symbol has */
  LOAD_REFERENCES,  /* changes some of an object's imports */
  LOAD_REMAINDER,   /* changes the imports that no other listener wanted */
};

struct load_listener {
  enum load_step step;
  void (*function)(const struct load *load);
};

/* Has a function called for each load. It runs outside the probe, which may not have started or may not record. */
#define ON_LOAD(step, function)                                                                                        \
  __attribute__((used, section("holdup_load_listeners"),                                                               \
                 aligned(8))) static const struct load_listener listener_##function = {step, function}
