#include <array>
#include <mutex>
#include <pthread.h>

extern "C" void mark_data(const void *);

pthread_mutex_t cache_lock;
pthread_mutex_t locks[4];
static struct {
    long jobs[5];
    pthread_mutex_t lock;
} pool;

namespace ns {
struct Shard {
    std::mutex lock;
    int *data;
};
Shard shards[2][3];
std::array<std::mutex, 2> stripes;
} // namespace ns

int main() {
    static std::mutex once;
    mark_data(&cache_lock);
    mark_data((char *)&cache_lock + 4);
    mark_data(&locks[3]);
    mark_data(&pool.lock);
    mark_data(&ns::shards[1][2].lock);
    mark_data(&ns::stripes[1]);
    mark_data(&once);
    mark_data((void *)main);
}
