/* Uses Extrae's API through the headers of `holdup flags --extrae`. The argument names the case. */
#include <extrae.h>
#include <extrae_version.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

_Static_assert(sizeof(extrae_user_communication_t) == 24 && sizeof(extrae_combined_events_t) == 48, "layout");

enum { PHASE = 1000, ITERATION, TASK, CODE, CODE_LINE };

static void label(extrae_type_t type, const char *name, char *first, char *second) {
  Extrae_define_event_type(&type, name, &(unsigned){first ? 2 : 0}, (extrae_value_t[]){1, 2},
                           (char *[]){first, second});
}

static void in_thread(void *(*routine)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, NULL);
  pthread_join(thread, NULL);
}

static void typed(void) {
  unsigned major, minor, revision;
  Extrae_init();
  Extrae_get_version(&major, &minor, &revision);
  printf("%d %d\n", Extrae_is_initialized(), EXTRAE_VERSION_NUMBER(major, minor, revision) == EXTRAE_VERSION);
  Extrae_event(PHASE, 0);
  Extrae_event(PHASE, 1);
  SEQtrace_eventandcounters(PHASE, 2);
  MPItrace_nevent(2, (extrae_type_t[]){PHASE, 7}, (extrae_value_t[]){3, 1ULL << 40});
  Extrae_nevent(0, NULL, NULL);
  Extrae_shutdown();
  Extrae_event(PHASE, 1);
  Extrae_event(PHASE, 0);
  Extrae_restart();
  label(PHASE, "Phase", "read", "solve");
  Extrae_set_options(EXTRAE_MPI_OPTION);
  Extrae_tracing_mode(10);
  Extrae_flush();
  Extrae_fini();
  Extrae_event(PHASE, 1);
}

static void counting(void) {
  label(ITERATION, "Iteration", NULL, NULL);
  for (int i = 1; i <= 3000; i++) Extrae_event(ITERATION, i);
  Extrae_event(ITERATION, 0);
}

static void enter_for_caller(void) { Extrae_user_function_at_level(1, 1); }
static void by_address(void) {}

static void functions(void) {
  Extrae_user_function(1);
  enter_for_caller();
  Extrae_function_from_address(60000019, by_address);
  Extrae_function_from_address(5, by_address);
  Extrae_function_from_address(60000019, NULL);
  for (int i = 0; i < 3; i++) Extrae_user_function(0);
  Extrae_register_codelocation_type(CODE, CODE_LINE, "Task", "Task line");
  Extrae_event(CODE_LINE, (extrae_value_t)by_address);
  Extrae_event(CODE_LINE, 77);
  Extrae_register_function_address((void *)77, "scripted", "script.py", 3);
}

static void communicate(extrae_user_communication_types_t type, unsigned partner, unsigned tag, unsigned size) {
  extrae_combined_events_t events;
  Extrae_init_CombinedEvents(&events);
  events.nCommunications = 1;
  events.Communications = &(extrae_user_communication_t){type, tag, size, partner, 9};
  Extrae_emit_CombinedEvents(&events);
}

static void combined(void) {
  extrae_user_communication_t message;
  Extrae_init_UserCommunication(&message);
  message.partner = EXTRAE_COMM_PARTNER_MYSELF;
  extrae_combined_events_t events = {
      1, 1, EXTRAE_USER_FUNCTION_ENTER, 1, (extrae_type_t[]){PHASE}, (extrae_value_t[]){1}, 1, &message};
  Extrae_emit_CombinedEvents(&events);
}

static unsigned task;
static unsigned own_task(void) { return task; }

static void tasks(void) {
  Extrae_set_taskid_function(own_task);
  task = !fork();
  communicate(task ? EXTRAE_USER_RECV : EXTRAE_USER_SEND, !task, task ? -1 : 5, task ? 64 : 1);
  Extrae_set_tracing_tasks(1, 1);
  Extrae_event(PHASE, 1);
  if (!task) label(PHASE, "Phase", "labelled by the other", ""), wait(NULL);
}

static __thread unsigned thread_number = 4;
static unsigned own_number(void) { return thread_number; }

static void *finish_task(void *unused) {
  thread_number = 6;
  Extrae_resume_virtual_thread(1);
  Extrae_event(TASK, 0);
  Extrae_event(TASK, 0);
  Extrae_suspend_virtual_thread();
  return unused;
}

static void virtual_threads(void) {
  Extrae_set_threadid_function(own_number);
  Extrae_set_thread_name(6, "finisher");
  Extrae_register_stacked_type(TASK);
  label(TASK, "Task", "parent", "child");
  Extrae_suspend_virtual_thread();
  Extrae_resume_virtual_thread(1);
  Extrae_event(TASK, 1);
  Extrae_event(TASK, 2);
  Extrae_resume_virtual_thread(4000000000);
  Extrae_event(TASK, 2);
  Extrae_event(TASK, 0);
  in_thread(finish_task);
}

static void late_ends(void) {
  Extrae_user_function(1);
  Extrae_event(PHASE, 1);
  if (!fork()) return (void)Extrae_user_function(0);
  wait(NULL);
  Extrae_user_function(0);
  Extrae_fini();
  Extrae_event(PHASE, 2);
}

static void counters(void) {
  Extrae_event(PHASE, 1);
  Extrae_eventandcounters(PHASE, 2);
  Extrae_counters();
  Extrae_emit_CombinedEvents(&(extrae_combined_events_t){.HardwareCounters = 1, .UserFunction = -1});
  Extrae_set_options(EXTRAE_DISABLE_ALL_OPTIONS);
  Extrae_counters();
}

int main(int argc, char **argv) {
#define CASE(function)                                                                                                 \
  if (argc > 1 && !strcmp(argv[1], #function)) function()
  CASE(typed);
  CASE(counting);
  CASE(functions);
  CASE(combined);
  CASE(tasks);
  CASE(virtual_threads);
  CASE(late_ends);
  CASE(counters);
}
