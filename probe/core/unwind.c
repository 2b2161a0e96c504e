/* The unwinder runs in a signal handler, at any instruction of any program, on data that may be wrong.
 * So it takes no lock, allocates nothing, and never trusts an address: a word is read only if it lies
 * between the stack pointer and the top of the thread's own stack, or if the kernel says that it can be
 * read (on a fiber's stack, or an alternate one). Every step must move up the stack, and the number of
 * steps is bounded. Where anything is in doubt the stack ends: it is cut, never guessed. Only in code that
 * lies in no module does it follow frame pointers. */
#include "unwind.h"
#include "rule.h"
#include "system.h"

enum { CACHED_RULES = 1 << 13 };

enum { RULE_WORDS = (sizeof(struct rule) + sizeof(uint64_t) - 1) / sizeof(uint64_t) };

union packed_rule {
  uint64_t words[RULE_WORDS];
  struct rule rule;
};

/* The key is stored mixed with the rule, so an entry that two threads tore matches no key. */
static struct cached_rule { uint64_t check, words[RULE_WORDS]; } cache[CACHED_RULES];

/* For code that has no unwind information, and is known by its instructions. */
static struct rule rule_of_bare_code(uintptr_t pc) {
#ifdef BARE_INSTRUCTIONS
  uint32_t code[BARE_INSTRUCTIONS] = {0};
  const uint32_t *at = (const void *)((pc + 1) & -sizeof *at);
  for (size_t i = 0; i < COUNT(code) && word_is_readable((uintptr_t)&at[i] & -sizeof(long)); i++) code[i] = at[i];
  if (is_signal_return(code)) return (struct rule){.step = STEP_SIGNAL};
  if (is_linker_stub(code)) return (struct rule){.step = STEP_CALL};
#endif
  return (void)pc, (struct rule){.step = STEP_NONE};
}

static NOINLINE struct rule learn_rule(struct thread *thread, uintptr_t pc, uint64_t key) {
  struct module module;
  union packed_rule packed = {{0}};
  enum module_search search = module_find(thread, pc, &module);
  if (search == MODULE_FOUND) packed.rule = rule_at(&module, pc);
  if (packed.rule.step == STEP_NONE) packed.rule = rule_of_bare_code(pc);
  if (packed.rule.step == STEP_NONE && search == MODULE_NONE) packed.rule.step = STEP_GENERATED;
  if (thread && search != MODULE_UNSURE) { /* A cached rule says that its module is defined. */
    struct cached_rule *entry = &cache[key % CACHED_RULES];
    for (int i = 0; i < RULE_WORDS; i++) POKE(entry->words[i], packed.words[i]), key ^= packed.words[i];
    POKE(entry->check, key);
  }
  return packed.rule;
}

static struct rule find_rule(struct thread *thread, uintptr_t pc) {
  uint64_t key = hash_with(PEEK(image.generation) << 48, pc), check = key;
  const struct cached_rule *entry = &cache[key % CACHED_RULES];
  union packed_rule packed;
  for (int i = 0; i < RULE_WORDS; i++) check ^= packed.words[i] = PEEK(entry->words[i]);
  return likely(PEEK(entry->check) == check) ? packed.rule : learn_rule(thread, pc, key);
}

struct walk {
  const struct thread *thread;
  struct registers at;
  uintptr_t return_slot;
  uintptr_t checked_page;
  bool returned; /* the pc is a return address */
  bool lost;
};

static uintptr_t load(struct walk *walk, uintptr_t address) {
  uintptr_t sp = walk->at.sp;
  if (unlikely(address % sizeof address || address < sp - RED_ZONE)) return walk->lost = true, 0;
  if (likely(on_own_stack(walk->thread, sp) && address >= sp && address < walk->thread->stack_high))
    return *(const uintptr_t *)address;
  if (address / PAGE != walk->checked_page && !word_is_readable(address)) return walk->lost = true, 0;
  walk->checked_page = address / PAGE;
  return *(const uintptr_t *)address;
}

static void step_over_signal(struct walk *walk) {
  uintptr_t context = walk->at.sp;
  struct registers saved = {load(walk, context + CONTEXT_PC), load(walk, context + CONTEXT_SP),
                            load(walk, context + CONTEXT_FP), 0};
#ifdef CONTEXT_LINK
  saved.link = load(walk, context + CONTEXT_LINK);
#endif
  walk->at = saved;
  walk->return_slot = walk->returned = 0;
}

static void step_over_call(struct walk *walk, struct rule rule) {
  uintptr_t cfa = (rule.cfa_from_fp ? walk->at.fp : walk->at.sp) + rule.cfa_offset, fp = walk->at.fp;
  if (rule.cfa_indirect) cfa = load(walk, cfa) + rule.cfa_addend;
  /* Only a function that has called nothing yet may have no frame. */
  bool in_link = !return_offset(rule.returns);
  if (in_link ? cfa < walk->at.sp || !walk->at.link : cfa <= walk->at.sp) walk->lost = true;
  if (walk->lost) return;
  if (rule.saved_fp == FP_LOST) fp = 0;
  else if (rule.saved_fp != FP_UNCHANGED) fp = load(walk, (rule.saved_fp == FP_AT_FP ? fp : cfa) + rule.fp_offset);
  walk->return_slot = in_link ? 0 : cfa + return_offset(rule.returns);
  walk->at = (struct registers){plain_address(in_link ? walk->at.link : load(walk, walk->return_slot)), cfa, fp, 0};
  walk->returned = true;
}

/* A JIT compiler's code mostly keeps a frame pointer. One that points anywhere but further up the thread's own stack
 * is none. This step is good enough to name callers, and proves nothing else. */
static NOINLINE bool step_by_frame_pointer(struct walk *walk) {
  enum { WORD = sizeof(uintptr_t) };
  if (!on_own_stack(walk->thread, walk->at.sp) || !on_own_stack(walk->thread, walk->at.fp) || walk->at.fp < walk->at.sp)
    return false;
  step_over_call(walk, (struct rule){.cfa_from_fp = true,
                                     .cfa_offset = 2 * WORD,
                                     .returns = return_at(-WORD),
                                     .saved_fp = FP_AT_CFA,
                                     .fp_offset = -2 * WORD});
  return !walk->lost && !on_own_stack(walk->thread, walk->at.pc) && walk->at.pc >= PAGE;
}

/* Returns whether it reached the caller. */
static ALWAYS_INLINE bool step(struct walk *walk, struct rule rule) {
  if (rule.step == STEP_NONE || rule.step == STEP_GENERATED) return false;
  if (rule.step == STEP_SIGNAL) step_over_signal(walk);
  else step_over_call(walk, rule);
  return !walk->lost;
}

/* A return address may be the first byte of the next function. */
static uintptr_t current_pc(const struct walk *walk) { return walk->at.pc - walk->returned; }

/* Returns the memo if it can go on. */
static struct memo *note_return(struct memo *memo, const struct walk *walk, uintptr_t first_sp) {
  if (memo->count == MEMO_DEPTH || !on_own_stack(walk->thread, first_sp) ||
      !on_own_stack(walk->thread, walk->return_slot)) {
    memo->count = 0;
    return NULL;
  }
  memo->offsets[memo->count] = walk->return_slot - first_sp;
  memo->returns[memo->count++] = walk->at.pc;
  return memo;
}

struct addresses unwind_with_extents(struct thread *thread, struct registers at, struct memo *memo,
                                     struct frame_extent *extents, bool *interrupted) {
  struct walk walk = {.thread = thread, .at = at, .checked_page = UINTPTR_MAX};
  size_t count = 0;
  if (memo) memo->python_key = memo->count = 0;
  for (int steps = 0; steps < MAX_DEPTH && walk.at.pc; steps++) {
    uintptr_t pc = current_pc(&walk), sp = walk.at.sp;
    struct rule rule = find_rule(thread, pc);
    bool stepped = unlikely(rule.step == STEP_GENERATED) ? step_by_frame_pointer(&walk) : step(&walk, rule);
    if (extents) {
      extents[count] = (struct frame_extent){sp, stepped && rule.step == STEP_CALL ? walk.at.sp : sp};
      *interrupted |= rule.step == STEP_SIGNAL;
    }
    if (!in_probe(pc)) thread->pcs[count++] = pc;
    if (!stepped) break;
    if (memo) memo = note_return(memo, &walk, at.sp);
  }
  return (struct addresses){thread->pcs, count};
}

struct addresses unwind(struct thread *thread, struct registers at, struct memo *memo) {
  return unwind_with_extents(thread, at, memo, NULL, NULL);
}

enum stack_place place_in_stack(struct thread *thread, struct registers at, uintptr_t address) {
  struct walk walk = {.thread = thread, .at = at, .checked_page = UINTPTR_MAX};
  bool saw_program = false;
  for (int steps = 0; steps < MAX_DEPTH; steps++) {
    uintptr_t pc = current_pc(&walk), sp = walk.at.sp;
    struct rule rule = find_rule(thread, pc);
    if (!step(&walk, rule)) return saw_program ? PLACE_ELSEWHERE : PLACE_UNKNOWN;
    if (rule.step == STEP_CALL && sp <= address && address < walk.at.sp)
      return in_probe(pc) ? PLACE_IN_PROBE : PLACE_IN_PROGRAM;
    saw_program |= !in_probe(pc);
  }
  return PLACE_UNKNOWN;
}

bool unwinds_to(struct thread *thread, struct registers at, uintptr_t base, uintptr_t returns_to) {
  struct walk walk = {.thread = thread, .at = at, .checked_page = UINTPTR_MAX};
  for (int steps = 0; steps < MAX_DEPTH && step(&walk, find_rule(thread, current_pc(&walk))); steps++)
    if (walk.at.sp == base && walk.at.pc == returns_to) return true;
  return false;
}

bool plain_calls_up_to(const struct thread *thread, struct registers at, uintptr_t address) {
  struct walk walk = {.thread = thread, .at = at, .returned = true, .checked_page = UINTPTR_MAX};
  for (int steps = 0; steps < MAX_DEPTH && !in_probe(current_pc(&walk)); steps++) {
    struct rule rule = find_rule(NULL, current_pc(&walk));
    if (rule.step != STEP_CALL || !step(&walk, rule)) break;
    if (walk.at.sp > address) return !in_probe(walk.at.pc);
  }
  return false;
}
