#include "roles.h"
#include "core/text.h"

#ifndef HOLDUP_STATIC

/* The driver's names and the runtime's, without "cu" or "cuda". A star stands for any ending. The first match holds. */
static const struct {
  const char *pattern;
  uint8_t role;
} roles[] = {
    {"LaunchCooperativeKernelMultiDevice", GPU_LAUNCH_GRAPH},
    {"LaunchCooperativeKernel", GPU_LAUNCH},
    {"LaunchKernel*", GPU_LAUNCH},
    {"LaunchGrid*", GPU_LAUNCH},
    {"Launch", GPU_LAUNCH},
    {"GraphLaunch*", GPU_LAUNCH_GRAPH},
    {"Memcpy*", GPU_TRANSFER},
    {"Memset*", GPU_TRANSFER},
    {"EventRecord*", GPU_RECORD_EVENT},
    {"StreamWaitEvent", GPU_STREAM_WAIT},
    {"EventSynchronize", GPU_SYNCHRONIZE},
    {"StreamSynchronize", GPU_SYNCHRONIZE},
    {"CtxSynchronize", GPU_SYNCHRONIZE},
    {"ExecutionCtxSynchronize", GPU_SYNCHRONIZE},
    {"DeviceSynchronize", GPU_SYNCHRONIZE},
    {"ThreadSynchronize", GPU_SYNCHRONIZE},
    {"EventQuery", QUERIES},
    {"StreamQuery", QUERIES},
    {"StreamBeginCapture*", BEGINS_CAPTURE},
    {"StreamEndCapture*", ENDS_CAPTURE},
    {"DeviceReset", RESETS_DEVICE},
    /* These take their turn in a stream, and never wait. */
    {"MallocAsync", NO_ROLE},
    {"MallocFromPoolAsync", NO_ROLE},
    {"FreeAsync", NO_ROLE},
    {"MemAllocAsync", NO_ROLE},
    {"MemAllocFromPoolAsync", NO_ROLE},
    {"MemFreeAsync", NO_ROLE},
    {"Malloc*", GPU_MANAGE},
    {"Free*", GPU_MANAGE},
    {"HostAlloc", GPU_MANAGE},
    {"HostRegister", GPU_MANAGE},
    {"HostUnregister", GPU_MANAGE},
    {"MemAlloc*", GPU_MANAGE},
    {"MemFree*", GPU_MANAGE},
    {"MemHostAlloc", GPU_MANAGE},
    {"MemHostRegister", GPU_MANAGE},
    {"MemHostUnregister", GPU_MANAGE},
    {"MemUnmap", GPU_MANAGE},
    {"ArrayDestroy", GPU_MANAGE},
    {"ModuleUnload", GPU_MANAGE},
    {"CtxDestroy", GPU_MANAGE},
    {"DevicePrimaryCtxReset", GPU_MANAGE},
};

static bool matches(const char *name, const char *pattern) {
  for (; *pattern && *pattern == *name; pattern++) name++;
  return *pattern == '*' || (!*pattern && (!*name || *name == '_'));
}

uint8_t role_of(const char *name) {
  name = after_prefix(name, "__cuda") ?: after_prefix(name, "cuda") ?: after_prefix(name, "cu");
  for (size_t i = 0; name && i < COUNT(roles); i++)
    if (matches(name, roles[i].pattern)) return roles[i].role;
  return NO_ROLE;
}

#endif
