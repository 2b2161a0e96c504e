#include "region.h"

static void join_team(const struct region *region, bool master) {
  member = (struct member){region, region->body, region->runtime, region->pid, .master = master};
}

static struct thread *recorded_member(void) { return in_recorded_team() ? followed_thread() : NULL; }

void gomp_fork(struct region *region, const void *site) {
  struct thread *thread = followed_thread();
  region->pid = thread ? image.pid : 0;
  if (likely(thread)) {
    uint64_t ticks = release_begin(thread);
    region->stack = team_stack_at(thread, (uintptr_t)region->body, member_stack(thread, site, ticks));
    team_begin(thread, region, region->stack, ticks);
  }
  join_team(region, true);
}

/* The closing barrier is inside libgomp. A worker's wait goes on in the pool, until its next region. */
static void arrive(const struct region *region) {
  struct thread *thread = recorded_member();
  if (likely(thread)) wait_open(thread, KIND_BARRIER, region, region->stack);
}

void gomp_master_arrive(const struct region *region) {
  if (!is_alone()) arrive(region);
}

void gomp_join(const struct region *region) {
  struct thread *thread = recorded_member();
  if (likely(thread)) team_end(thread, region, member.threads);
}

void gomp_run(void *closure) {
  const struct region *region = closure;
  if (member.master && member.team == region) {
    region->body(region->data);
    return gomp_master_arrive(region);
  }
  struct thread *thread = followed_thread();
  join_team(region, false);
  if (likely(thread && region->pid)) team_enter(thread, region);
  else if (thread) wait_close(thread);
  region->body(region->data);
  arrive(region);
}

static NOINLINE long run_region(body_function body, void *data, REGION_WORDS_8, struct runtime *runtime,
                                enum gomp_function id, const void *site) {
  struct region region = {id == ID_GOMP_parallel_reductions ? *(void **)data : NULL, body, data, .runtime = runtime};
  struct member outer = member;
  gomp_fork(&region, site);
  long result = runtime_function(runtime, id)((long)gomp_run, &region, REGION_PASS_8);
  gomp_join(&region);
  member = outer;
  return result;
}

#define REGION(name, version, words) REGION_WRAPPER(name, version, words, run_region)
#include "functions.def"
