/* Uses the heap and a file before, in and after a pause. */
#include "../../../../include/holdup.h"
#include <fcntl.h>
#include <stdlib.h>

enum { MB = 1 << 20 };

static void *use(size_t size) {
  void *block = calloc(size, 1);
  write(open("/dev/null", O_WRONLY), block, size);
  return block;
}

int main(void) {
  void *first = use(2 * MB);
  holdup_pause();
  free(first);
  free(use(100 * MB));
  use(20 * MB);
  holdup_resume();
  write(open("/dev/null", O_WRONLY), "!", 1);
}
