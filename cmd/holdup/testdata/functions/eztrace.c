/* Each step calls a function of its own, so the call tree shows which were recorded. */
#ifdef REAL
void eztrace_start(void), eztrace_silent_start(void), eztrace_stop(void), eztrace_pause(void), eztrace_resume(void);
void eztrace_set_filename(char *);
#else
#include <eztrace.h>
#endif

void early(void) {}
void started(void) {}
void paused(void) {}
void started_twice(void) {}
void resumed(void) {}
void stopped(void) {}
void resumed_after_stop(void) {}
void silent(void) {}
void aloud(void) {}

int main(void) {
  eztrace_set_filename("named");
  early();
  eztrace_start(), started();
  eztrace_pause(), paused();
  eztrace_start(), started_twice();
  eztrace_resume(), resumed();
  eztrace_stop(), stopped();
#ifndef REAL /* which cannot start again */
  eztrace_resume(), resumed_after_stop();
  eztrace_silent_start(), silent();
  eztrace_resume(), aloud();
#endif
}
