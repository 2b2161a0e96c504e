/* A doacross loop's wait for an earlier iteration. OMPT tells of it only when it is over, so the call is wrapped.
 * Code that GCC built makes another call; see gomp/task.c. */
#include "gomp/member.h"

/* `source` describes the construct, and is a constant of the calling module. */
static long wrap___kmpc_doacross_wait(const void *source, long thread_number, const void *iteration) {
  struct runtime *runtime = runtime_bound_for(source, "__kmpc_doacross_init");
  gomp_function real = runtime_function(runtime, ID___kmpc_doacross_wait);
  return AWAITING_TASKS(SITE, real((long)source, thread_number, iteration));
}
EXPORT_GOMP(__kmpc_doacross_wait, "VERSION");
