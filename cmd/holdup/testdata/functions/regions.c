/* Each sort of region around a known number of page faults, and ranges across a pause. It finds ROCTx only under
 * holdup. A second file has a static function of the same name. */
#include <holdup.h>
#include <stdint.h>
#include <sys/mman.h>

static void touch(long pages) {
  char *memory = mmap(0, pages * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, pages * 4096, MADV_NOHUGEPAGE);
  for (long page = 0; page < pages; page++) memory[page * 4096] = 1;
}

__attribute__((weak)) uint64_t roctxRangeStartA(const char *name);
__attribute__((weak)) void roctxRangeStop(uint64_t range);
__attribute__((weak)) uint32_t roctx_version_major(void);
void elsewhere(void);

static void across_a_pause(void) {
  static uint64_t unseen[5000];
  uint64_t across = roctxRangeStartA("across");
  holdup_pause();
  for (int i = 0; i < 5000; i++) unseen[i] = roctxRangeStartA("unseen");
  holdup_resume();
  for (int i = 0; i < 5000; i++) roctxRangeStop(unseen[i]);
  roctxRangeStop(across);
}

int main(void) {
  if (!roctxRangeStartA || roctx_version_major() != 4) return 1;
  uint64_t range = roctxRangeStartA("range");
  touch(1000);
  holdup_enter("annotation");
  touch(2000);
  holdup_leave();
  roctxRangeStop(range);
  touch(4000);
  elsewhere();
  across_a_pause();
}
