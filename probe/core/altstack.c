/* A sample may arrive while the program's own handler runs on its alternate stack, and a stack that
 * was sized for one signal cannot take two. So a small one is replaced, unseen, by a roomy one. */
#include "altstack.h"
#include "real.h"
#include "system.h"
#include "thread.h"
#include <signal.h>

enum { KERNEL_MINIMUM = 2048, SMALL = 32 << 10, ROOMY = 96 << 10 };

static THREAD_LOCAL stack_t asked_for;
static THREAD_LOCAL char *replacement;

static void free_replacement(void) {
  KERNEL(munmap, replacement, ROOMY);
  replacement = NULL;
}

EXPORT int sigaltstack(const stack_t *wanted, stack_t *previous) {
  bool small =
      wanted && !(wanted->ss_flags & SS_DISABLE) && wanted->ss_size >= KERNEL_MINIMUM && wanted->ss_size < SMALL;
  if (!replacement && !(small && image_recording())) return REAL(sigaltstack)(wanted, previous);
  bool mine = image_is_mine();
  stack_t request = wanted ? *wanted : (stack_t){0}, given = request, old;
  if (small && mine && (replacement || (replacement = allocate_pages(ROOMY)))) {
    given.ss_sp = replacement;
    given.ss_size = ROOMY;
  }
  int result = REAL(sigaltstack)(wanted ? &given : NULL, &old);
  if (result) return result;
  if (replacement && old.ss_sp == replacement) {
    old.ss_sp = asked_for.ss_sp;
    old.ss_size = asked_for.ss_size;
  }
  if (previous) *previous = old;
  if (wanted && mine) {
    asked_for = request;
    /* With SS_AUTODISARM, a handler may change the stack that it runs on. */
    if (replacement && !small && registers_here().sp - (uintptr_t)replacement > ROOMY) free_replacement();
  }
  return 0;
}

void altstack_restore(void) {
  if (replacement && !KERNEL(sigaltstack, &asked_for, 0)) free_replacement();
}
