#include <algorithm>
#include <string>

extern "C" int mark();
volatile int sink;
#define INLINE inline __attribute__((always_inline))
#define OUTLINE __attribute__((noinline))

namespace ns {
namespace {
template <class T> struct Box {
    INLINE Box() {
        sink += mark(); // @constructor
    }
    INLINE bool operator<(T) const {
        return mark() == 1; // @less
    }
    template <class U> OUTLINE void fill(U u) {
        sink += *this < u; // @fill
    }
};
} // namespace

OUTLINE std::string tagged() {
    sink += mark(); // @tagged
    return "";
}

static OUTLINE void lambdas() {
    auto inlined = [](int n) __attribute__((always_inline)) {
        sink += mark() + n; // @inlined
    };
    auto outlined = [](auto n) OUTLINE {
        sink += mark() + n; // @outlined
    };
    inlined(1); // @lambdas
    outlined(2);
}
} // namespace ns

int main() {
    ns::Box<std::pair<int, int>::first_type> box; // @main
    box.fill(short(1));
    ns::tagged();
    ns::lambdas();
    int values[] = {1};
    std::for_each(values, values + 1, [](int) __attribute__((always_inline)) {
        sink += mark(); // @each
    });
}
