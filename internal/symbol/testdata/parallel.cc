extern "C" int mark();
volatile int sink;

namespace ns {
static inline __attribute__((always_inline)) void first() {
#pragma omp parallel
    sink += mark(); // @first
}

template <class T> __attribute__((noinline)) void second(T n) {
    auto before = [](T m) { sink += m; };
    before(n);
#pragma omp parallel
    sink += mark(); // @second
}
} // namespace ns

int main(int argc, char **) {
    ns::first();
    ns::second(argc);
#pragma omp parallel
    sink += mark(); // @main
}
