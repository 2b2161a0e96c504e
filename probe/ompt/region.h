/* Parallel regions, and the pool that their workers come from. */
#pragma once
#include "scope.h"

void region_fork(struct thread *thread, struct scope *top, uint32_t requested, bool league, const void *construct);

/* Lets wrappers see the thread again, if region_fork hid it. Call it before region_enter. */
void region_forked(void);

/* `team` is an address that all members see. */
void region_enter(struct thread *thread, struct scope *top, const void *team, uint32_t size, bool initial);
void region_leave(struct thread *thread, struct scope *top, bool initial);

void pool_join(struct thread *thread);
void pool_leave(struct thread *thread, const struct scope *top);
