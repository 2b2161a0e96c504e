/* Warns of a process whose driver will not call the probe, as when a job script has given the variable to another tool.
 * The recorder sees only the environment that it starts the program with. */
#include "core/define.h"
#include "core/loading.h"
#include "library.h"
#include "process/environment.h"
#include "session.h"
#include <unistd.h>

#ifndef HOLDUP_STATIC

#define VARIABLE "CUDA_INJECTION64_PATH"

static bool has_driver;

static bool names_probe(const char *path) {
  const char *file = probe_link_map()->l_name;
  for (const char *at = file; *at; at++)
    if (*at == '/') file = at + 1;
  return path && contains(path, file);
}

static void check_variable(struct thread *thread) {
  if (PEEK(session.pid) || gpu_mode_is("off") || names_probe(environment_value(environ, VARIABLE "="))) return;
  WARN_ONCE(thread, "its work on the GPU is not recorded: " VARIABLE " was changed after holdup had set it; "
                    "leave that variable as it is, or give --gpu off");
}

static void check_at_load(const struct load *load) {
  for (const struct link_map *map = load->first; map; map = map->l_next) {
    if (likely(!contains(map->l_name, DRIVER_FILE))) continue;
    POKE(has_driver, true);
    image_start();
    struct thread *thread = followed_thread();
    if (!thread) return;
    THREAD_ENTER(thread);
    check_variable(thread);
    thread_leave(thread);
  }
}
ON_LOAD(LOAD_REMAINDER, check_at_load);

/* The program may change the variable at any time before it first uses the driver. */
static void check_at_exit(struct thread *thread, uint64_t ticks, bool exiting) {
  (void)ticks;
  if (exiting && PEEK(has_driver)) check_variable(thread);
}
AREA(.thread_end = check_at_exit);

#endif
