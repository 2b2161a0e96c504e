// As loops.c, with the standard library, whose every operation is a call unless it is optimised.
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

std::atomic<bool> flag;
std::atomic<int> phase;
std::atomic_flag taken = ATOMIC_FLAG_INIT;

extern "C" {

void spin_flag() {
  while (!flag) continue;
}

void spin_load(int seen) {
  while (phase.load(std::memory_order_acquire) == seen) continue;
}

void spin_convert(int seen) {
  while (phase == seen) continue;
}

void spin_yield() {
  while (!flag.load()) std::this_thread::yield();
}

void spin_until_deadline(std::chrono::steady_clock::time_point deadline) {
  while (!flag && std::chrono::steady_clock::now() < deadline) continue;
}

void try_flag() {
  while (taken.test_and_set(std::memory_order_acquire)) continue;
}

void try_exchange() {
  while (flag.exchange(true)) continue;
}

void try_compare_and_swap() {
  for (int unlocked = 0; !phase.compare_exchange_weak(unlocked, 1);) unlocked = 0;
}

void try_mutex(std::mutex &mutex) {
  while (!mutex.try_lock()) continue;
}

void atomic_double_it() {
  for (int seen = phase; !phase.compare_exchange_weak(seen, 2 * seen);) continue;
}

int work_search(std::atomic<int> *keys, int key) {
  int at = 0;
  while (keys[at].load() != key) at++;
  return at;
}

void work_by_the_clock(std::chrono::steady_clock::time_point &deadline) {
  while (std::chrono::steady_clock::now() < deadline) continue;
}
}
