/* Code generated from internal/format/spec. DO NOT EDIT. */
#pragma once
#include <stdint.h>

#define FORMAT_VERSION 1
#define RAW_MAGIC "holdup-r"
#define ROOM_FILE ".room"
#define PYTHON_FRAMES 0x1000000000000000ULL
#define DEVICE_THREAD 0x80000000U
#define SIGNATURES ",nnnbbbb,n,nnnnbbnn,nnb,nnnnn,nnnnb,b,n,nnbbn,nb,b,n,n,nn,n,nb,nnnnnnnn,nn,nnn,nnb,nn,nb,n,n,nnnn,n,,,nn,n,nn,nb,,nn,nn,nb,bn,nnbb,nnnbb,nnnnn,nnn,nnnnn,nnn,nnnnnn,nn,nnbn,n,,nn,nnn,nn,nn,n,nn,n,n,nn,nb,nnb,n,nn,nbbn,n,nnnn,nnnn,nn,n,,nn,nnn,n,nn,nb,nb,n,bnb,nnnnn,nnb,nb,nn,nnnn,nnn,nnnnnnn,nnn,nnnn,nnn,nnn,,n,n,bn,nnn,nnn,nnn,nnn,nnn,b,nnnnn,b,n,nbbnn,n,nnnb,n,nbb,nn,nnn,nnn,nnn,nnnnnn,nnnnn,nnnnnnn,nnnnn,nnn,nnnn,nnnn,nnnn,nnn,nn"

enum {
  CHUNK_MAGIC = 0x6b6e6863,
  CHUNK_ALIGN = 256,
  MAX_CHUNK = 262144,
  MAX_HELD = 22,
  RUNNING_ARGS = 2,
  AGAIN_SLOTS = 16,
  ROLE_EVENTS = 1,
  ROLE_DEFINITIONS = 2,
  ROLE_STATUS = 3,
  PAUSED_BY_PROGRAM = 1,
  PAUSED_BY_USER = 2,
  PAUSED_FOR_ROOM = 4,
  CHANNEL_TABLE_START = 4096,
  CHANNEL_TABLE_SIZE = 28672,
  CHANNEL_STREAM = 1,
  CHANNEL_PRIVATE = 2,
  CHANNEL_PUBLIC = 3,
  CHANNEL_SIGNALS = 4,
  CHANNEL_LOCK = 5,
  CHANNEL_REQUESTS = 6,
  REASON_BITS = 3,
};

enum {
  GPU_LAUNCH = 1,
  GPU_LAUNCH_GRAPH = 2,
  GPU_TRANSFER = 3,
  GPU_RECORD_EVENT = 4,
  GPU_STREAM_WAIT = 5,
  GPU_SYNCHRONIZE = 6,
  GPU_MANAGE = 7,
  GPU_CAPTURE = 8,
  UNKNOWN_MEMORY = 0,
  PAGEABLE_MEMORY = 1,
  PINNED_MEMORY = 2,
  DEVICE_MEMORY = 3,
  MANAGED_MEMORY = 4,
  GPU_TIMED = 1,
  GPU_COUNTED = 2,
  GPU_UNRECORDED = 3,
  GPU_FINISHED = 4,
};

enum wait_kind {
  KIND_WORK = 0,
  KIND_MUTEX = 1,
  KIND_RWLOCK = 2,
  KIND_SPINLOCK = 3,
  KIND_ONCE = 4,
  KIND_CONDITION = 5,
  KIND_SEMAPHORE = 6,
  KIND_FUTEX = 7,
  KIND_BARRIER = 8,
  KIND_JOIN = 9,
  KIND_CHILD = 10,
  KIND_YIELD = 11,
  KIND_SLEEP = 12,
  KIND_PIPE = 13,
  KIND_CALL = 14,
  KIND_FILE = 15,
  KIND_SOCKET = 16,
  KIND_TERMINAL = 17,
  KIND_POLL = 18,
  KIND_SIGNAL = 19,
  KIND_CRITICAL = 20,
  KIND_ATOMIC = 21,
  KIND_ORDERED = 22,
  KIND_TASKWAIT = 23,
  KIND_WORKSHARE = 24,
  KIND_POOL = 25,
  KIND_INIT = 26,
  KIND_FINALIZE = 27,
  KIND_MESSAGE = 28,
  KIND_COLLECTIVE = 29,
  KIND_WINDOW = 30,
  KIND_TRANSFER = 31,
  KIND_LATE_SENDER = 32,
  KIND_LATE_RECEIVER = 33,
  KIND_GIL = 34,
  KIND_CUSTOM = 35,
  KIND_UNRECORDED = 36,
  KIND_LOCK = 37,
  KIND_RLOCK = 38,
  KIND_PROCESS_LOCK = 39,
  KIND_OBJECT_LOCK = 40,
  KIND_QUEUE = 41,
  KIND_PROCESS_QUEUE = 42,
  KIND_EVENT = 43,
  KIND_FUTURE = 44,
  KIND_THREAD_JOIN = 45,
  KIND_FILE_LOCK = 46,
  KIND_SYSV_LOCK = 47,
  KIND_GPU = 48,
  KIND_LAUNCH = 49,
  KIND_SPIN = 50,
};

struct header {
  uint8_t magic[8];
  uint32_t version;
  uint32_t stop_code;
  uint64_t stop_ticks;
  uint64_t size;
  uint64_t control;
  uint64_t earlier[3];
  uint64_t alive_nanos;
  uint32_t free[11];
  uint32_t padding;
  uint8_t signatures[904];
};

struct chunk {
  uint32_t magic;
  uint32_t size;
  uint32_t thread;
  uint32_t sequence;
  uint64_t ticks;
  uint32_t role;
  uint32_t sealed;
};

struct status {
  uint32_t thread;
  uint16_t kind;
  uint16_t timed;
  uint32_t object;
  uint32_t stack;
  uint32_t holder;
  uint32_t mutex;
  uint32_t name;
  uint32_t held_count;
  uint64_t ticks;
  uint64_t seen;
  uint64_t held[22];
};

struct room {
  uint64_t taken;
  uint64_t pause_at;
  uint64_t stop_at;
  uint64_t refusals;
  uint64_t starved;
  uint64_t paused;
  uint64_t largest_chunk;
  uint64_t forget_after;
};
