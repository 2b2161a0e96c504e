/* IBM XL's SMP runtime. Its interface is not published, so the wrappers look at no argument. */
#include "core/real.h"
#include "core/team.h"
#include "many_words.h"

/* Stands for the team's barrier, which no known argument identifies. Reports show its name. */
static char xlsmp_barrier;

static NOINLINE long idle(many_word_function real, const long *words, enum wait_kind kind, const void *site) {
  struct call call = {kind, site, .object = kind == KIND_BARRIER ? &xlsmp_barrier : NULL};
  call_begin(&call);
  long result = call_with_words(real, words);
  call_end(&call, 0);
  return result;
}

static NOINLINE long work(many_word_function real, const long *words) {
  struct thread *thread = followed_thread();
  struct paused_call paused;
  pid_t paused_in = thread && wait_pause(thread, &paused) ? image.pid : 0;
  long result = call_with_words(real, words);
  /* The chunk may have forked. */
  if (paused_in && paused_in == image.pid && thread == followed_thread()) wait_resume(thread, &paused);
  return result;
}

#define XL_WRAPPER(name, forward)                                                                                      \
  EXPORT long wrap_##name(long first, ...) __asm__(#name);                                                             \
  long wrap_##name(long first, ...) {                                                                                  \
    READ_WORDS(words, first, MANY_WORDS);                                                                              \
    many_word_function real = REAL_AS(many_word_function, name, NULL);                                                 \
    return forward;                                                                                                    \
  }

XL_WRAPPER(_xlsmpBarrier_TPO, idle(real, words, KIND_BARRIER, SITE))
XL_WRAPPER(_xlsmpWSDoSetup_TPO, idle(real, words, KIND_WORKSHARE, SITE))
XL_WRAPPER(_xlsmpSyncWorkShareItemL2, idle(real, words, KIND_WORKSHARE, SITE))
XL_WRAPPER(_xlsmpSyncRegionItemL2Fence, idle(real, words, KIND_WORKSHARE, SITE))
XL_WRAPPER(_xlsmp_DynamicChunkCall, work(real, words))
