// With -DLIBRARY it is the library, which the rest leaves by an exception, a jump and a cancellation.
#include "../planted/work.h"
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mesh {
struct Grid {
  void refuse(int code) const;
  void run(void (*callback)());
};
} // namespace mesh
extern "C" void crunch(int milliseconds);

#ifdef LIBRARY
void mesh::Grid::refuse(int code) const { throw code; }
void mesh::Grid::run(void (*callback)()) {
  callback();
  asm volatile("");
}
WORK(crunch)
#else
static sem_t never, started;
static jmp_buf back;

struct Guard {
  ~Guard() { puts("unwound"); }
};

static void *cancelled(void *) {
  Guard guard;
  mesh::Grid().run([] { sem_post(&started), sem_wait(&never); });
  return nullptr;
}

__attribute__((noinline)) static void caller_of_crunch() {
  crunch(60);
  asm volatile("");
}

int main() {
  try {
    Guard guard;
    mesh::Grid().refuse(42);
  } catch (int code) {
    printf("caught %d\n", code);
  }
  if (!setjmp(back)) mesh::Grid().run([] { longjmp(back, 1); });
  pthread_t thread;
  pthread_create(&thread, nullptr, cancelled, nullptr);
  sem_wait(&started);
  caller_of_crunch();
  pthread_cancel(thread);
  pthread_join(thread, nullptr);
  fflush(stdout);
  mesh::Grid().run([] { fork() ? (void)wait(nullptr) : (void)0; });
}
#endif
