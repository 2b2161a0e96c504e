#include "state.h"
#include "core/system.h"

struct python_thread *python_thread_of(struct thread *thread) {
  void **state = &thread->area_states[AREA_PYTHON];
  if (unlikely(!*state)) *state = allocate_pages(sizeof(struct python_thread));
  return *state;
}
