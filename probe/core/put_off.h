/* A paused thread keeps its place among teams in mind, and writes it only ahead of its next event. So a loop of
 * parallel regions leaves nothing in a pause, and the one that spans the resume is whole. */
#pragma once
#include "base.h"

struct thread;

struct put_off_team {
  uint64_t begin, end;
  uint32_t team, stack, threads;
};

struct put_off {
  bool any;
  uint32_t annotations; /* how many; see put_off_annotation.h */
  uint32_t depth;
  struct put_off_team entered, led[4]; /* the team that it is a member of, and those that it is the master of */
  struct put_off_team ended;           /* whose members may still wait for the next */
};

/* Each returns false if the caller must write the event after all. */
bool put_off_team_begin(struct thread *thread, uint64_t ticks, uint32_t team, uint32_t stack);
bool put_off_team_enter(struct thread *thread, uint64_t ticks, uint32_t team);
bool put_off_team_end(struct thread *thread, uint64_t ticks, uint32_t threads);

void put_off_write(struct thread *thread);
