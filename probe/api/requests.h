/* What the headers in include/ ask of the probe. Compiled programs hold these numbers, so none ever changes. */
#pragma once
#include "core/base.h"

enum { SYSCONF_ENTRY = 0x686f6c64 };

/* The size of a string that ends with a NUL. */
#define UNTIL_NUL SIZE_MAX

enum request {
  REQUEST_NOTHING,
  REQUEST_ENTER,
  REQUEST_LEAVE,
  REQUEST_MARK,
  REQUEST_COUNTER,
  REQUEST_NAME_THREAD,
  REQUEST_PAUSE,
  REQUEST_RESUME,
  REQUEST_WAIT_BEGIN,
  REQUEST_WAIT_END,
  REQUEST_RELEASE,
  REQUEST_LOCK_WAIT,
  REQUEST_LOCK_ACQUIRED,
  REQUEST_LOCK_RELEASE,
  REQUEST_GIVE_UP,
  REQUEST_EZTRACE_START = 64,
  REQUEST_EZTRACE_SILENT_START,
  REQUEST_EZTRACE_STOP,
  REQUEST_EZTRACE_PAUSE,
  REQUEST_EZTRACE_RESUME,
};

/* Each ignores the requests that are not its own. */
void serve_synchronisation(enum request request, const void *object, const void *site);
void serve_eztrace(enum request request);
