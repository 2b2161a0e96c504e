/* Nothing says how many arguments a call has, but two things limit them.
 *
 * They lie in the caller's frame, whose size the unwind tables give. That frame may also hold a buffer of megabytes,
 * which would be slow to copy at every call. But the caller has had to store each argument, and a byte of code stores
 * at most a word. So they are also limited by the length of its code up to the call, unless that copies a block of
 * memory, as it does to pass a large struct by value. */
#include "arguments.h"
#include "core/dynamic.h"
#include "core/eh_frame.h"
#include "core/loader.h"
#include "core/notice.h"
#include "core/rule.h"
#include "core/system.h"

enum {
  COPY_UNIT = 128,           /* that the trampoline copies fastest */
  SMALL_COPY = 512,          /* compilers may store this much in a loop, and any stack has room for it */
  FIBER_COPY = 4 << 10,      /* the most on a stack of unknown size */
  UNKNOWN_CALLER = 16 << 10, /* for a caller without unwind tables that copies no block */
  NO_LIMIT = INT32_MAX,
  BLOCK_WINDOW = 4096, /* how much code before a call is searched for a block copy */
};

size_t readable_bytes(const struct thread *thread, uintptr_t address, size_t size) {
  /* The stack is certain only from the stack pointer up. */
  if (likely(on_own_stack(thread, registers_here().sp) && address >= registers_here().sp &&
             address < thread->stack_high && size <= thread->stack_high - address))
    return size;
  size_t readable = 0;
  while (readable < size && word_is_readable((address + readable) & -sizeof(long)))
    readable += PAGE - (address + readable) % PAGE;
  return smaller(readable, size);
}

#ifdef __x86_64__

static uintptr_t relative_target(const uint8_t *instruction_end) {
  int32_t offset;
  __builtin_memcpy(&offset, instruction_end - sizeof offset, sizeof offset);
  return (uintptr_t)instruction_end + offset;
}

/* Whether the code is `call *slot`, or a call of a PLT entry that jumps through the slot. */
static bool calls_through(const struct module *module, const uint8_t *code, const uintptr_t *slot) {
  enum { INDIRECT_SIZE = 6, LONGEST_PREFIX = 5 /* endbr64 and bnd */ };
  if (code[0] == 0xff && code[1] == 0x15) return relative_target(code + INDIRECT_SIZE) == (uintptr_t)slot;
  uintptr_t entry = direct_call_target((uintptr_t)code + DIRECT_CALL_SIZE);
  if (!entry || module_readable_end(module, entry) < entry + LONGEST_PREFIX + INDIRECT_SIZE) return false;
  for (const uint8_t *jump = (const uint8_t *)entry; jump <= (const uint8_t *)entry + LONGEST_PREFIX; jump++)
    if (jump[0] == 0xff && jump[1] == 0x25) return relative_target(jump + INDIRECT_SIZE) == (uintptr_t)slot;
  return false;
}

/* Whether the code shortly before a call has `rep movs`, or calls memcpy. It may be wrong only in saying so. */
static bool copies_block(const struct module *module, uintptr_t function, uintptr_t returns_to) {
  enum { LONGEST_MATCH = 6 };
  const uintptr_t *memcpy_slot = import_slot(object_at((const void *)function), "memcpy");
  for (uintptr_t at = larger(function, returns_to - BLOCK_WINDOW); at + LONGEST_MATCH <= returns_to; at++) {
    const uint8_t *code = (const uint8_t *)at;
    uint8_t operation = code[1] == 0x48 ? code[2] : code[1];
    if (code[0] == 0xf3 && (operation == 0xa4 || operation == 0xa5)) return true;
    if (memcpy_slot && calls_through(module, code, memcpy_slot)) return true;
  }
  return false;
}

#else

/* A large struct is passed by its address. */
static bool copies_block(const struct module *module, uintptr_t function, uintptr_t returns_to) {
  return (void)module, (void)function, (void)returns_to, false;
}

#endif

/* What is known of a place that calls. It is one word, so that it caches without a lock. */
union call_site {
  uint64_t word;
  struct {
    uint32_t tag;
    uint32_t units : 30; /* the limit, in COPY_UNITs */
    uint32_t has_frame_pointer : 1;
  };
};

static uint32_t units_for(size_t bytes) { return round_up(bytes, COPY_UNIT) / COPY_UNIT; }

/* Without unwind tables, neither the frame's size nor the function's start is known. */
static size_t limit_without_tables(const struct module *module, uintptr_t returns_to) {
  uintptr_t start = returns_to - BLOCK_WINDOW;
  while (module_readable_end(module, start) < returns_to && start < returns_to) start++;
  return copies_block(module, start, returns_to) ? NO_LIMIT : UNKNOWN_CALLER;
}

static NOINLINE union call_site study_call_site(uintptr_t returns_to, uint32_t tag) {
  struct module module;
  struct frame_description frame;
  if (module_find(NULL, returns_to - 1, &module) != MODULE_FOUND)
    return (union call_site){.tag = tag, .units = units_for(UNKNOWN_CALLER)};
  struct rule rule = rule_at(&module, returns_to - 1);
  if (rule.step != STEP_CALL || !eh_frame_find(&module, returns_to - 1, &frame))
    return (union call_site){.tag = tag, .units = units_for(limit_without_tables(&module, returns_to))};
  size_t in_frame = rule.cfa_from_fp || rule.cfa_indirect ? NO_LIMIT : (uint32_t)rule.cfa_offset;
  size_t stored = larger(SMALL_COPY, (returns_to - frame.start) * sizeof(long));
  size_t limit = in_frame <= stored || copies_block(&module, frame.start, returns_to) ? in_frame : stored;
  return (union call_site){.tag = tag, .units = units_for(limit), .has_frame_pointer = rule.cfa_from_fp};
}

static ALWAYS_INLINE union call_site call_site_of(uintptr_t returns_to) {
  static uint64_t cache[1 << 11];
  uint64_t hash = hash_with(PEEK(image.generation) << 48, returns_to), *entry = &cache[hash % COUNT(cache)];
  uint32_t tag = hash >> 32 | 1;
  union call_site site = {PEEK(*entry)};
  if (likely(site.tag == tag)) return site;
  site = study_call_site(returns_to, tag);
  POKE(*entry, site.word);
  return site;
}

static bool has_room(const struct thread *thread, uintptr_t base, size_t bytes) {
  return on_own_stack(thread, base) ? bytes <= (base - thread->stack_low) / 2 : bytes <= FIBER_COPY;
}

static NOINLINE long report_no_room(void) {
  static bool reported;
  if (!__atomic_exchange_n(&reported, true, __ATOMIC_RELAXED))
    give_up("some wrapped calls were not recorded, as their stack had no room for a copy of the caller's frame; "
            "name those functions in a module, with stack_bytes");
  return NO_ROOM;
}

/* The area's state is how far above its own stack's frames a thread is known to be able to read. */
static void start_thread(struct thread *thread, uint64_t ticks) {
  (void)ticks;
  thread->area_states[AREA_WRAP] = (void *)thread->stack_high;
}

AREA(.thread_start = start_thread);

/* A limit may reach past the stack's end. */
static ALWAYS_INLINE size_t cut_to_stack(struct thread *thread, uintptr_t base, size_t limit) {
  size_t in_this_page = -base % PAGE;
  bool own = on_own_stack(thread, base);
  if (likely(own && base + limit <= (uintptr_t)thread->area_states[AREA_WRAP]) || limit <= in_this_page) return limit;
  size_t readable = in_this_page + readable_bytes(thread, base + in_this_page, limit - in_this_page);
  if (own && readable == limit) thread->area_states[AREA_WRAP] = (void *)(base + limit);
  return readable & -16UL;
}

long argument_bytes(struct thread *thread, uintptr_t base, size_t stated) {
  if (stated) return (long)cut_to_stack(thread, base, stated);
  uintptr_t returns_to = ((const uintptr_t *)base)[-1], frame_pointer = ((const uintptr_t *)base)[-2];
  union call_site site = call_site_of(plain_address(returns_to));
  size_t limit = (size_t)site.units * COPY_UNIT;
  if (site.has_frame_pointer) limit = smaller(limit, round_up(frame_pointer - base, COPY_UNIT));
  if (unlikely(limit > SMALL_COPY && !has_room(thread, base, limit))) {
    /* No frame reaches past the top of its stack. */
    if (on_own_stack(thread, base)) limit = smaller(limit, round_up(thread->stack_high - base, COPY_UNIT));
    if (!has_room(thread, base, limit)) return report_no_room();
  }
  return (long)cut_to_stack(thread, base, limit);
}
