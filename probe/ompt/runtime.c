#include "runtime.h"
#include "core/define.h"
#include "core/eh_frame.h"
#include "core/module.h"
#include "core/real.h"
#include "core/team.h"

enum { LONGEST_FUNCTION = 2048 };

struct lock_functions {
  uintptr_t set, test;
};

static struct runtime {
  uintptr_t start, size; /* zero for a runtime that is linked into the program */
  struct lock_functions plain, nested;
} runtimes[MAX_RUNTIMES];

static uint32_t added;

static size_t runtime_count(void) { return smaller(PEEK(added), MAX_RUNTIMES); }

static const struct link_map *library_of(const struct module *module) {
  for (const struct link_map *map = loaded_objects(); map; map = map->l_next)
    if (map->l_addr == module->bias) return map;
  return NULL;
}

static struct lock_functions find_lock_functions(const struct link_map *library, const char *set, const char *test) {
  return (struct lock_functions){(uintptr_t)find_symbol(library, set, NULL),
                                 (uintptr_t)find_symbol(library, test, NULL)};
}

void runtime_add(struct thread *thread, uintptr_t code) {
  struct module module;
  THREAD_ENTER(thread);
  const struct link_map *library = module_find(thread, code, &module) == MODULE_FOUND ? library_of(&module) : NULL;
  thread_leave(thread);
  if (!library) return;
  struct runtime *runtime = &runtimes[__atomic_fetch_add(&added, 1, __ATOMIC_RELAXED) % MAX_RUNTIMES];
  runtime->plain = find_lock_functions(library, "__kmpc_set_lock", "__kmpc_test_lock");
  runtime->nested = find_lock_functions(library, "__kmpc_set_nest_lock", "__kmpc_test_nest_lock");
  if (library == loaded_objects()) return;
  runtime->start = module.bias;
  runtime->size = module_readable_end(&module, code) - module.bias;
}

/* A tail call leaves an address in the runtime, and a wrapper that forwards leaves one in the probe. */
static bool is_programs(uintptr_t pc) {
  for (size_t i = 0; i < runtime_count(); i++)
    if (pc - runtimes[i].start < runtimes[i].size) return false;
  return pc && !in_probe(pc);
}

/* A function that ends in a construct jumps to the runtime, which then reports the caller's address. So the
 * function that was called there is the innermost frame. If it is a PLT stub or the runtime's, reports skip it. */
static uintptr_t function_called_before(struct thread *thread, uintptr_t pc) {
  struct module module;
  struct frame_description frame;
  if (module_find(thread, pc, &module) != MODULE_FOUND || module_readable_end(&module, pc - DIRECT_CALL_SIZE) < pc)
    return 0;
  uintptr_t target = direct_call_target(pc);
  return target && eh_frame_find(&module, target, &frame) && frame.start == target ? target : 0;
}

static NOINLINE uint32_t define_construct(struct thread *thread, uintptr_t pc, uint64_t hash) {
  THREAD_ENTER(thread);
  uint32_t stack = define_address(thread, pc - 1, 0);
  uintptr_t function = function_called_before(thread, pc);
  if (function) stack = define_address(thread, function, stack);
  definition_remember(hash, stack);
  thread_leave(thread);
  return stack;
}

uint32_t find_construct_stack(struct thread *thread, const void *construct) {
  uintptr_t pc = (uintptr_t)construct;
  if (!is_programs(pc)) return 0;
  uint64_t hash = hash_with(definition_hash('c'), pc);
  uint32_t stack = definition_find(hash);
  return likely(stack) ? stack : define_construct(thread, pc, hash);
}

uint32_t construct_stack_or_here(struct thread *thread, const void *construct) {
  uint32_t stack = construct_stack(thread, construct);
  return likely(stack) ? stack : team_stack_here(thread, construct ? construct : SITE, ticks_now());
}

/* Older runtimes, LLVM 14's among them, report a test as a plain acquisition and say nothing when it
 * fails. Only the function that calls back tells the two apart: the nearest that starts before it. */
bool runtime_only_tests(enum ompt_mutex kind, const void *caller) {
  if (kind != MUTEX_LOCK && kind != MUTEX_NEST) return kind == MUTEX_TEST || kind == MUTEX_TEST_NEST;
  for (size_t i = 0; i < runtime_count(); i++) {
    struct lock_functions functions = kind == MUTEX_LOCK ? runtimes[i].plain : runtimes[i].nested;
    if ((uintptr_t)caller - functions.test < smaller((uintptr_t)caller - functions.set, LONGEST_FUNCTION)) return true;
  }
  return false;
}
