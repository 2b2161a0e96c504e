/* Uses all of holdup.h. It is C and C++ alike, and a program or a library. */
#include <errno.h>
#include <holdup.h>
#include <stdio.h>
#include <string.h>

static int scoped(void) {
  HOLDUP_SCOPE("outer");
  HOLDUP_SCOPE("inner");
  return 1;
}

static void paused(void) {
  holdup_enter("before");
  holdup_pause();
  holdup_enter("during");
  holdup_mark("unseen");
  holdup_resume();
  holdup_mark("seen");
  holdup_leave();
  holdup_leave();
}

void plugin(void) {
  char name[] = "copied";
  errno = EDOM;
  holdup_name_thread("a name past fifteen bytes");
  holdup_enter(name);
  strcpy(name, "later");
  holdup_mark(NULL);
  holdup_counter("residual", 0.5 * scoped());
  holdup_leave();
  holdup_leave();
  paused();
  printf("%d %d\n", errno == EDOM, holdup_traced());
}

int main(void) { return plugin(), 0; }
