/* Each call of the evaluation loop gives way to the Python frames that it runs. The interpreter's other frames between
 * those only pass calls on, and are left out. The ones inside the innermost Python frame stay. */
#include "stack.h"
#include "core/define.h"
#include "core/module.h"
#include "core/unwind.h"
#include "frames.h"
#include "thread_name.h"

enum {
  SEGMENT = 16,   /* frames in one definition: deep stacks differ mostly at their inner end */
  FEW_FRAMES = 8, /* enough to get from a wait in the standard library out to its caller */
};

struct merger {
  struct thread *thread;
  struct python_thread *own;
  struct addresses native;
  uint32_t placed; /* of the Python frames */
  size_t count;    /* of `merged` */
};

static void place_python(struct merger *merger, uint32_t end) {
  struct python_thread *own = merger->own;
  while (merger->placed < end)
    own->merged[merger->count++] = define_python_frame(merger->thread, own, &own->frames[merger->placed++]);
}

static void place_native(struct merger *merger, uint64_t pc) {
  if (!merger->placed || !python.alone || !in_range(python.module, pc)) merger->own->merged[merger->count++] = pc;
}

/* A handler may run on another stack, whose addresses say nothing of those on the thread's own. */
static bool is_passed(const struct merger *merger, uintptr_t anchor, struct address_range extent) {
  return anchor < extent.start && on_own_stack(merger->thread, anchor) == on_own_stack(merger->thread, extent.start);
}

/* From 3.11 on. Going by addresses also finds the parts that a compiler has split off the evaluation loop. */
static void merge_by_anchors(struct merger *merger) {
  const struct python_thread *own = merger->own;
  uint32_t next = 0; /* the frame whose anchor comes next */
  for (size_t i = 0; i < merger->native.count; i++) {
    struct address_range extent = {own->extents[i].low, own->extents[i].high - own->extents[i].low};
    /* If a call is not found, as when it is ending, its frames go with those of the next. */
    if (next < merger->placed) next = merger->placed;
    while (next < own->count && (!own->frames[next].anchor || is_passed(merger, own->frames[next].anchor, extent)))
      next++;
    if (next < own->count && in_range(extent, own->frames[next].anchor)) place_python(merger, next + 1);
    else place_native(merger, merger->native.values[i]);
  }
}

static bool is_cut_short(struct addresses native) {
  struct module module;
  return !native.count || native.count > MAX_DEPTH - SEGMENT ||
         module_find(NULL, native.values[native.count - 1], &module) != MODULE_FOUND;
}

/* Up to 3.10, each call runs one frame. If there are more calls, the innermost has not linked its frame in yet. If
 * there are fewer, the loop is in a part that the compiler split off, most likely innermost too. */
static void merge_by_count(struct merger *merger) {
  struct addresses native = merger->native;
  int64_t spare_calls = -(int64_t)merger->own->count;
  for (size_t i = 0; i < native.count; i++) spare_calls += in_range(python.evaluation_loop, native.values[i]);
  if (spare_calls < 0 && is_cut_short(native)) spare_calls = 0;
  for (size_t i = 0; i < native.count; i++) {
    bool in_loop = in_range(python.evaluation_loop, native.values[i]);
    bool left_interpreter =
        i && in_range(python.module, native.values[i - 1]) && !in_range(python.module, native.values[i]);
    if (spare_calls < 0 && (in_loop || left_interpreter)) place_python(merger, -spare_calls), spare_calls = 0;
    if (in_loop && spare_calls) spare_calls--;
    else if (in_loop) place_python(merger, merger->placed + 1);
    else place_native(merger, native.values[i]);
  }
}

static uint32_t define_in_segments(struct thread *thread, struct addresses pcs) {
  uint32_t stack = 0;
  for (size_t end = pcs.count; end;) {
    size_t size = end > SEGMENT ? SEGMENT : end > 1 ? end - 1 : 1;
    end -= size;
    stack = define_stack(thread, (struct addresses){pcs.values + end, size}, stack);
  }
  return stack;
}

/* Stands for the native stack of a memo, or for a return address, together with the frames that were read last. */
static uint64_t key_with_frames(uint64_t native_key, const struct python_thread *own) {
  uint64_t key = hash_with(definition_hash('P'), native_key);
  for (uint32_t i = 0; i < own->count; i++) key = hash_with(key, own->frames[i].key ^ own->frames[i].anchor);
  return key;
}

uint32_t python_stack(struct thread *thread, struct registers at, bool interrupted, struct memo *memo) {
  struct python_thread *own = python_thread_of(thread);
  if (!own) return define_stack(thread, unwind(thread, at, memo), 0);
  struct addresses native = unwind_with_extents(thread, at, memo, own->extents, &interrupted);
  bool in_interpreter = false;
  uint64_t native_key = 0;
  for (size_t i = 0; i < native.count; i++) {
    in_interpreter |= in_range(python.module, native.values[i]);
    native_key = hash_with(native_key, native.values[i]);
  }
  uintptr_t state = python_thread_state(thread, in_interpreter);
  if (interrupted && state) reader_forget(&own->reader);
  read_python_frames(own, state, MAX_PYTHON_DEPTH);
  struct merger merger = {thread, own, native, .count = 0};
  if (own->count && !python.layout->frame.owner) merge_by_count(&merger);
  else merge_by_anchors(&merger);
  place_python(&merger, own->count); /* those beyond the end of the native stack */
  uint32_t stack = define_in_segments(thread, (struct addresses){own->merged, merger.count});
  if (memo && memo->count && (in_interpreter || own->count)) {
    memo->python_key = native_key | 1;
    memo->in_interpreter = in_interpreter;
    uint64_t key = key_with_frames(memo->python_key, own);
    if (!definition_find(key)) definition_remember(key, stack);
  }
  record_python_thread_name(thread, own);
  return stack;
}

uint32_t python_stack_again(struct thread *thread, const struct memo *memo) {
  struct python_thread *own = thread->area_states[AREA_PYTHON];
  read_python_frames(own, python_thread_state(thread, memo->in_interpreter), MAX_PYTHON_DEPTH);
  return definition_find(key_with_frames(memo->python_key, own));
}

uint32_t python_callers(struct thread *thread, const void *site) {
  uintptr_t state = python_thread_state(thread, in_range(python.module, (uintptr_t)site));
  struct python_thread *own = state ? python_thread_of(thread) : NULL;
  if (!own) return 0;
  read_python_frames(own, state, FEW_FRAMES);
  uint64_t key = key_with_frames(0, own);
  uint32_t stack = definition_find(key);
  if (likely(stack) || !own->count) return stack;
  struct merger merger = {thread, own, .count = 0};
  place_python(&merger, own->count);
  definition_remember(key, stack = define_stack(thread, (struct addresses){own->merged, merger.count}, 0));
  return stack;
}
