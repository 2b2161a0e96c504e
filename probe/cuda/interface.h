/* The part of NVIDIA's CUPTI that the probe uses, declared here so that holdup builds without CUDA.
 *
 * Records have only grown at their ends from CUDA 11 to 13, so each structure is the start that all versions share.
 * A test holds every number and offset to NVIDIA's headers. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { OLDEST_CUPTI = 13, FIRST_CUPTI_OF_12_8 = 25, FIRST_UNKNOWN_CUPTI = 140000 };

enum { RESULT_NO_MORE_RECORDS = 12, RESULT_NOT_INITIALIZED = 15, RESULT_HAS_SUBSCRIBER = 39 };

enum { CUDA_NOT_READY = 600 }; /* of a query, in the driver and in the runtime */
enum { CAPTURE_RELAXED = 2 };

enum { DOMAIN_DRIVER = 1, DOMAIN_RUNTIME = 2 };
enum { MOST_FUNCTIONS = 2048 }; /* in a domain */
enum { RECORD_ROOM = 256 };     /* no record is larger */
enum { SITE_ENTRY = 0, SITE_EXIT = 1 };
enum { FLUSH_FINISHED = 0, FLUSH_EVERYTHING = 1 };

/* RECORD_KERNEL is CUPTI's "concurrent kernel". Its plain "kernel" would make all kernels run one at a time. */
enum {
  RECORD_COPY = 1,
  RECORD_SET = 2,
  RECORD_KERNEL = 10,
  RECORD_PEER_COPY = 22,
  RECORD_EVENT = 36,
  RECORD_WAIT = 38
};

enum { WAIT_FOR_EVENT = 1, WAIT_IN_STREAM = 2, WAIT_FOR_STREAM = 3, WAIT_FOR_CONTEXT = 4 };

enum {
  PLACE_PAGEABLE = 1,
  PLACE_PINNED = 2,
  PLACE_DEVICE = 3,
  PLACE_ARRAY = 4,
  PLACE_MANAGED = 5,
  PLACE_DEVICE_STATIC = 6,
  PLACE_MANAGED_STATIC = 7,
};

/* What a callback is told of a call to the driver or the runtime. */
struct api_call {
  uint32_t site;
  const char *function;
  const void *arguments;
  const int *result;  /* at the exit */
  const char *kernel; /* of a launch; in other calls it may be garbage */
  void *context;
  uint32_t context_id;
  uint64_t *scratch;
  uint32_t correlation;
};

struct kernel_record {
  uint32_t kind;
  uint8_t unused_settings[12];
  uint64_t start, end; /* 0 if they are not known */
  uint64_t unused_completion;
  uint32_t device, context, stream;
  uint8_t unused_dimensions[40];
  uint32_t correlation;
  uint64_t unused_grid;
  const char *name;
};

/* A set is laid out like a copy, but for `from` and `to`. */
struct copy_record {
  uint32_t kind;
  uint8_t unused_direction, from, to, unused_flags;
  uint64_t bytes, start, end;
  uint32_t device, context, stream, correlation;
  uint32_t unused_peers[3];
  uint32_t peer_correlation; /* takes the place of `correlation` in a copy between two devices */
};

struct event_record {
  uint32_t kind, correlation, context, stream, event;
};

struct wait_record {
  uint32_t kind, target;
  uint64_t unused_start, unused_end;
  uint32_t correlation, context, stream, event;
};

typedef void call_listener(void *unused, uint32_t domain, uint32_t id, const void *call);
typedef void buffer_lender(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void buffer_taker(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used);

/* Each function's member in struct cupti, its name and its parameters. All return 0 or an error. */
#define CUPTI_FUNCTIONS(X)                                                                                             \
  X(version, cuptiGetVersion, uint32_t *)                                                                              \
  X(time, cuptiGetTimestamp, uint64_t *)                                                                               \
  X(subscribe, cuptiSubscribe, void **, call_listener *, void *)                                                       \
  X(unsubscribe, cuptiUnsubscribe, void *)                                                                             \
  X(call_name, cuptiGetCallbackName, uint32_t, uint32_t, const char **)                                                \
  X(listen, cuptiEnableCallback, uint32_t, void *, uint32_t, uint32_t)                                                 \
  X(offer_buffers, cuptiActivityRegisterCallbacks, buffer_lender *, buffer_taker *)                                    \
  X(enable, cuptiActivityEnable, uint32_t)                                                                             \
  X(disable, cuptiActivityDisable, uint32_t)                                                                           \
  X(flush, cuptiActivityFlushAll, uint32_t)                                                                            \
  X(next_record, cuptiActivityGetNextRecord, uint8_t *, size_t, void **)                                               \
  X(count_dropped, cuptiActivityGetNumDroppedRecords, void *, uint32_t, size_t *)

/* The same for those that older versions lack. */
#define NEWER_CUPTI_FUNCTIONS(X)                                                                                       \
  X(record_failed_queries, cuptiActivityEnableAllSyncRecords, uint8_t)                                                 \
  X(time_events, cuptiActivityEnableCudaEventDeviceTimestamps, uint8_t)

enum { UUID_SIZE = 16 };

/* The same for the driver's. Only the second version of cuDeviceGetUuid tells the parts of a divided GPU apart. */
#define DRIVER_FUNCTIONS(X)                                                                                            \
  X(device, cuDeviceGet, int *, int)                                                                                   \
  X(device_name, cuDeviceGetName, char *, int, int)                                                                    \
  X(device_uuid, cuDeviceGetUuid, uint8_t *, int)                                                                      \
  X(partition_uuid, cuDeviceGetUuid_v2, uint8_t *, int)                                                                \
  X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, int *)
