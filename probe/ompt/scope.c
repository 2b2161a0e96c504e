/* Scopes are chained through pages that never move, so a scope's address can stand for a team. */
#include "scope.h"
#include "core/system.h"

enum { SCOPES_PER_PAGE = PAGE / sizeof(struct scope) };

THREAD_LOCAL struct scopes scopes;

struct scope *scopes_extend(struct scope *last) {
  struct scope *page = allocate_pages(PAGE);
  if (!page) return image_stop(ENOMEM), NULL;
  for (struct scope *scope = page; scope < page + SCOPES_PER_PAGE; last = scope++) {
    scope->outer = last;
    if (last) last->inner = scope;
  }
  return page;
}

struct scope *scopes_start(const struct thread *thread) {
  scopes_free();
  struct scope *bottom = scopes_extend(NULL);
  if (!bottom) return NULL;
  bottom->alone = true;
  scopes = (struct scopes){.top = bottom, .owner = thread};
  return bottom;
}

void scopes_free(void) {
  struct scope *page = scopes.top;
  scopes = (struct scopes){0};
  while (page && page->outer) page = page->outer;
  while (page) {
    struct scope *next = page[SCOPES_PER_PAGE - 1].inner;
    KERNEL(munmap, page, PAGE);
    page = next;
  }
}
