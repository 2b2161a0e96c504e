/* A `target nowait` region that runs on the host is a task, which a waiting thread may take. It gets a task's stub, so
 * that it counts as work. The function's address also names its code on a device, so it stays where there may be one.
 */
#include "member.h"
#include "task_stub.h"
#include "xl/many_words.h"

enum { TARGET_WORDS = 9, TARGET_FUNCTION = 1, TARGET_FLAGS = 6, TARGET_NOWAIT = 1, DEVICE_HOST_FALLBACK = -2 };

static bool runs_on_host(struct runtime *runtime, int device) {
  if (device == DEVICE_HOST_FALLBACK) return true;
  gomp_function count_devices = runtime_function(runtime, ID_omp_get_num_devices);
  return PEEK(runtime->functions[ID_omp_get_num_devices]) && !(int)count_devices(0); /* An archive's may be left out. */
}

static long wrap_GOMP_target_ext(long device, ...) {
  READ_WORDS(w, device, TARGET_WORDS);
  struct runtime *runtime = runtime_of((void *)w[TARGET_FUNCTION]);
  bool deferred = w[TARGET_FLAGS] & TARGET_NOWAIT && runtime == member.runtime && in_recorded_team();
  if (deferred && runs_on_host(runtime, (int)device))
    w[TARGET_FUNCTION] = (long)task_stub_for((void *)w[TARGET_FUNCTION]);
  return runtime_function(runtime, ID_GOMP_target_ext)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]);
}
EXPORT_GOMP(GOMP_target_ext, "GOMP_4.5");
