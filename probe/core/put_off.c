#include "put_off.h"
#include "call.h"
#include "emit_gen.h"
#include "put_off_annotation.h"

/* An open call would have to come first. */
static bool may_put_off(const struct thread *thread) { return !thread->call.open; }

static bool remember(struct put_off *teams, struct put_off_team *place, struct put_off_team team) {
  teams->ended.team = 0;
  *place = team;
  return teams->any = true;
}

bool put_off_team_begin(struct thread *thread, uint64_t ticks, uint32_t team, uint32_t stack) {
  struct put_off *teams = &thread->put_off;
  return may_put_off(thread) && teams->depth < COUNT(teams->led) &&
         remember(teams, &teams->led[teams->depth++], (struct put_off_team){ticks, .team = team, .stack = stack});
}

bool put_off_team_enter(struct thread *thread, uint64_t ticks, uint32_t team) {
  struct put_off *teams = &thread->put_off;
  return may_put_off(thread) && !teams->depth &&
         remember(teams, &teams->entered, (struct put_off_team){ticks, .team = team});
}

bool put_off_team_end(struct thread *thread, uint64_t ticks, uint32_t threads) {
  struct put_off *teams = &thread->put_off;
  if (!may_put_off(thread) || !teams->depth) return false;
  struct put_off_team team = teams->led[--teams->depth];
  team.end = ticks;
  team.threads = threads;
  return remember(teams, &teams->ended, team);
}

void put_off_write(struct thread *thread) {
  struct put_off *teams = &thread->put_off;
  struct stream *out = &thread->events;
  if (teams->entered.team) emit_team_enter(out, teams->entered.begin, teams->entered.team);
  for (const struct put_off_team *led = teams->led; led < teams->led + teams->depth; led++)
    emit_team_begin(out, led->begin, led->team, led->stack);
  if (teams->ended.team) {
    emit_team_begin(out, teams->ended.begin, teams->ended.team, teams->ended.stack);
    emit_team_end(out, teams->ended.end, teams->ended.team, teams->ended.threads);
  }
  teams->depth = teams->entered.team = teams->ended.team = 0;
  if (teams->annotations) put_off_write_annotations(thread);
  teams->any = false;
}
