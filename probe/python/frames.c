/* A thread reads only its own frames, which nobody else changes and which keep their code objects alive. But a signal
 * can land while the interpreter links a frame in or out, and then a link is stale or plain junk. So a chain counts
 * only if it is whole: every load succeeds, every frame has a code object and a position within it, none lies in
 * the free part of the frame stack, and it ends with the outermost call of the evaluation loop. */
#include "frames.h"
#include "core/clock.h"
#include "core/define.h"
#include "core/emit_gen.h"
#include "lines.h"
#include "objects.h"

enum {
  INSTRUCTION_SIZE = 2,
  LONGEST_LINE_TABLE = 1 << 24,
  HASHED_BYTES = 256, /* of a name, a path or a line table */
};

/* A freed code object's address is soon used again, and so are those of its strings. From 3.12 on, each has a
 * number of its own. Before that, only the contents tell them apart. */
static uint64_t identify_code(struct reader *reader, uintptr_t code) {
  const struct python_layout *layout = python.layout;
  uintptr_t name = read_word(reader, code + layout->code.name), file = read_word(reader, code + layout->code.file);
  uint64_t version = layout->code.version ? (uint32_t)read_int(reader, code + layout->code.version) : 0;
  uint64_t hash = hash_with(code, version << 32 | (uint32_t)read_int(reader, code + layout->code.first_line));
  if (likely(version)) return hash_with(hash, name ^ file << 16);
  hash = hash_bytes(hash, characters_of(reader, name, HASHED_BYTES).data);
  hash = hash_bytes(hash, characters_of(reader, file, HASHED_BYTES).data);
  return hash_bytes(hash, bytes_of(reader, read_word(reader, code + layout->code.line_table), HASHED_BYTES));
}

/* In a free-threaded 3.14, each thread runs its own copy. */
static uintptr_t bytecode_of(struct reader *reader, uintptr_t frame, uintptr_t code) {
  const struct python_layout *layout = python.layout;
  if (!layout->code.bytecode_copies) return code + layout->code.bytecode;
  uintptr_t copies = read_word(reader, code + layout->code.bytecode_copies) + sizeof(size_t);
  return read_word(reader, copies + (uint32_t)read_int(reader, frame + layout->frame.bytecode_copy) * sizeof(void *));
}

/* Returns the frame's offset in its bytecode, or -1 if Python itself would not show the frame. */
static int64_t position_of(struct reader *reader, uintptr_t frame, uintptr_t code, bool of_generator) {
  const struct python_layout *layout = python.layout;
  if (!layout->code.bytecode) {
    int64_t last = read_int(reader, frame + layout->frame.position);
    return last < 0 ? 0 : layout->minor == 9 ? last : last * INSTRUCTION_SIZE;
  }
  int64_t offset = (int64_t)(read_word(reader, frame + layout->frame.position) - bytecode_of(reader, frame, code));
  if (offset < -INSTRUCTION_SIZE || offset / INSTRUCTION_SIZE > (int64_t)field_of(reader, code, 0))
    reader->failed = true;
  bool begun = offset >= (int64_t)read_int(reader, code + layout->code.first_traceable) * INSTRUCTION_SIZE;
  return begun ? offset : of_generator ? 0 : -1;
}

static void add_frame(struct python_thread *own, uintptr_t frame, bool of_generator) {
  struct reader *reader = &own->reader;
  uintptr_t code = without_tag(read_word(reader, frame + python.layout->frame.code));
  if (type_of(reader, code) != python.code_type) reader->failed = true;
  int64_t offset = reader->failed ? -1 : position_of(reader, frame, code, of_generator);
  if (offset < 0) return;
  uint64_t key = hash_with(identify_code(reader, code), offset);
  own->frames[own->count++] = (struct python_frame){frame, code, key, .offset = offset};
}

/* Stale links can form a circle. Brent's method finds one within two rounds. */
struct circle_check {
  uintptr_t mark;
  uint32_t steps;
};

static bool closes_circle(struct circle_check *check, uintptr_t link) {
  if (link == check->mark) return true;
  check->steps++;
  if (!(check->steps & (check->steps - 1))) check->mark = link;
  return false;
}

struct walk {
  struct python_thread *own;
  uintptr_t frame;
  uintptr_t cframe;            /* that of the call of the evaluation loop which runs `frame`, in 3.11 and 3.12 */
  uintptr_t last_anchor;       /* of the call that was passed last */
  struct address_range unused; /* the part of the frame stack above its top */
  struct circle_check frames, cframes;
};

/* Ends the frames of one call of the evaluation loop. */
static void anchor_frames(struct walk *walk, uintptr_t anchor) {
  struct python_thread *own = walk->own;
  if (anchor == walk->last_anchor) own->reader.failed = true;
  walk->last_anchor = anchor;
  if (own->count && !own->frames[own->count - 1].anchor) own->frames[own->count - 1].anchor = anchor;
}

/* A call's frames end where those of the call before it begin. Returns whether there are no calls left. */
static bool pass_cframes(struct walk *walk) {
  const struct python_layout *layout = python.layout;
  struct reader *reader = &walk->own->reader;
  for (int steps = 0; steps < MAX_DEPTH && !reader->failed; steps++) {
    uintptr_t outer = read_word(reader, walk->cframe + layout->cframe.outer);
    if (!outer) return true;
    if (read_word(reader, outer + layout->cframe.frame) != walk->frame) break;
    if (closes_circle(&walk->cframes, outer)) reader->failed = true;
    anchor_frames(walk, walk->cframe);
    walk->cframe = outer;
  }
  return false;
}

/* Returns whether the chain was whole, as far as it was followed. */
static bool follow(struct walk *walk, uint32_t most) {
  const struct python_layout *layout = python.layout;
  struct python_thread *own = walk->own;
  struct reader *reader = &own->reader;
  bool may_end = true;
  for (uint32_t steps = 0; !reader->failed && steps < 4 * MAX_PYTHON_DEPTH; steps++) {
    if (walk->cframe) may_end = pass_cframes(walk);
    if (!walk->frame || own->count == most) return !reader->failed && (may_end || walk->frame);
    if (in_range(walk->unused, walk->frame) || closes_circle(&walk->frames, walk->frame)) return false;
    unsigned owner = layout->frame.owner ? read_byte(reader, walk->frame + layout->frame.owner) : OWNED_BY_THREAD;
    bool is_entry = owner >= OWNED_BY_INTERPRETER;
    if (!is_entry) add_frame(own, walk->frame, owner == OWNED_BY_GENERATOR);
    else if (!walk->cframe) anchor_frames(walk, walk->frame);
    may_end = is_entry || !layout->frame.owner;
    walk->frame = read_word(reader, walk->frame + layout->frame.caller);
  }
  return false;
}

void read_python_frames(struct python_thread *own, uintptr_t state, uint32_t most) {
  const struct python_layout *layout = python.layout;
  struct reader *reader = &own->reader;
  reader->failed = false;
  own->count = 0;
  if (!state) return;
  struct walk walk = {own, read_word(reader, state + layout->state.frame), .cframe = 0};
  if (layout->state.stack_top) {
    uintptr_t top = read_word(reader, state + layout->state.stack_top);
    walk.unused = (struct address_range){top, read_word(reader, state + layout->state.stack_limit) - top};
  }
  if (layout->cframe.outer) {
    walk.cframe = walk.frame;
    walk.frame = read_word(reader, walk.cframe + layout->cframe.frame);
  }
  /* The state may have been freed since it was asked for. Its frames are never freed with it. */
  if (python.is_finalizing() || !follow(&walk, most)) own->count = 0;
}

static struct text string_in(char *buffer, size_t size, struct reader *reader, uintptr_t string) {
  struct builder text = builder_on(buffer, size);
  append_string(&text, reader, string);
  return (struct text){buffer, text.at - buffer};
}

/* The instructions of one line share a definition. */
static NOINLINE uint32_t define_line(struct thread *thread, struct python_thread *own,
                                     const struct python_frame *frame) {
  const struct python_layout *layout = python.layout;
  struct reader *reader = &own->reader;
  uintptr_t code = frame->code;
  struct text function =
      string_in(own->function, sizeof own->function, reader, read_word(reader, code + layout->code.name));
  struct text file = string_in(own->file, sizeof own->file, reader, read_word(reader, code + layout->code.file));
  struct text table = bytes_of(reader, read_word(reader, code + layout->code.line_table), LONGEST_LINE_TABLE);
  uint32_t first_line = read_int(reader, code + layout->code.first_line);
  uint32_t line = first_line + line_offset(layout->minor, table, frame->offset);
  uint64_t hash = hash_with(definition_hash('l'), (uint64_t)first_line << 32 | line);
  hash = hash_bytes(hash_bytes(hash, function), file);
  uint32_t id = definition_find(hash);
  if (id) return id;
  id = definition_new_id();
  emit_python_frame(&thread->definitions, ticks_now(), id, function, file, line, layout->minor < 11 ? first_line : 0);
  definition_remember(hash, id);
  return id;
}

uint64_t define_python_frame(struct thread *thread, struct python_thread *own, const struct python_frame *frame) {
  uint64_t hash = hash_with(definition_hash('p'), frame->key);
  uint32_t id = definition_find(hash);
  if (unlikely(!id)) definition_remember(hash, id = define_line(thread, own, frame));
  return PYTHON_FRAMES + id;
}
