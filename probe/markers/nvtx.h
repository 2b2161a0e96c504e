/* NVTX v3's types, and the texts and domains behind the handles that the probe gives out. */
#pragma once
#include "core/track.h"
#include "lasting.h"

enum nvtx_message_type { MESSAGE_NONE, MESSAGE_NARROW, MESSAGE_WIDE, MESSAGE_REGISTERED };

struct nvtx_message {
  int32_t type;
  const void *pointer;
};

#define NARROW(string) ((struct nvtx_message){MESSAGE_NARROW, string})
#define WIDE(string) ((struct nvtx_message){MESSAGE_WIDE, string})

/* A registered string. A domain is the string "nvtx:NAME", which names its track. */
struct nvtx_string {
  struct lasting lasting;
  struct track track;
  struct text text;
};

/* Equal texts give one record, so registering in a loop takes no memory. NULL if there is none left. */
struct nvtx_string *nvtx_register(const char *prefix, struct nvtx_message message);

/* As UTF-8. The thread has entered the probe, and the text lasts until it leaves. */
struct text nvtx_text(struct thread *thread, struct nvtx_message message);

enum { NVTX_SYNC_FUNCTIONS = 7 };
extern HIDDEN void *const nvtx_sync_functions[NVTX_SYNC_FUNCTIONS];
