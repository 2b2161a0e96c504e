#include <future>

#include "work.h"

namespace mesh {
WORK(culprit)
}

int main() {
  std::promise<void> refined;
  std::thread worker([&] {
    mesh::culprit(300);
    refined.set_value();
  });
  refined.get_future().wait();
  worker.join();
}
