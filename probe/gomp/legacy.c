/* Before GCC 4.9 a region was a start, a call of the body by the program itself, and an end. */
#include "core/system.h"
#include "region.h"

/* It outlives the wrapper that starts it. These are reused, and never freed. */
struct legacy_region {
  struct region region;
  struct member outer;
  struct legacy_region *next;
  bool taken;
};

static struct legacy_region *regions;

static struct legacy_region *take_region(void) {
  struct legacy_region *legacy = __atomic_load_n(&regions, __ATOMIC_ACQUIRE);
  for (; legacy; legacy = legacy->next)
    if (!PEEK(legacy->taken) && !__atomic_exchange_n(&legacy->taken, true, __ATOMIC_ACQUIRE)) return legacy;
  legacy = allocate_pages(sizeof *legacy);
  if (!legacy) return NULL;
  legacy->taken = true, legacy->next = PEEK(regions);
  while (!__atomic_compare_exchange_n(&regions, &legacy->next, legacy, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    continue;
  return legacy;
}

static NOINLINE long start_region(body_function body, void *data, REGION_WORDS_8, struct runtime *runtime,
                                  enum gomp_function id, const void *site) {
  gomp_function real = runtime_function(runtime, id);
  struct legacy_region *legacy = take_region();
  if (unlikely(!legacy)) {
    member.unwrapped_starts++;
    return real((long)body, data, REGION_PASS_8);
  }
  legacy->region = (struct region){.body = body, .data = data, .runtime = runtime};
  legacy->outer = member;
  gomp_fork(&legacy->region, site);
  member.legacy = true;
  return real((long)gomp_run, &legacy->region, REGION_PASS_8);
}

#define REGION_START(name, version, words) REGION_WRAPPER(name, version, words, start_region)
#include "functions.def"

static NOINLINE long end_region(struct legacy_region *legacy) {
  gomp_master_arrive(&legacy->region);
  runtime_function(legacy->region.runtime, ID_GOMP_parallel_end)(0);
  gomp_join(&legacy->region);
  member = legacy->outer;
  __atomic_store_n(&legacy->taken, false, __ATOMIC_RELEASE);
  return 0;
}

/* In a static program, libgomp's own calls at the end of newer regions come here too. */
static long wrap_GOMP_parallel_end(void) {
  struct runtime *runtime = runtime_of(SITE);
  if (member.unwrapped_starts) member.unwrapped_starts--;
  else if (member.legacy) return end_region((struct legacy_region *)member.team);
  return runtime_function(runtime, ID_GOMP_parallel_end)(0);
}
EXPORT_GOMP(GOMP_parallel_end, "GOMP_1.0");
