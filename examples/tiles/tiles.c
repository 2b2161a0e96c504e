// Renders the tiles of a map on several threads, which share a cache of terrain.
//
// A CPU profile points at render_tile, which takes the most time and scales perfectly. The cores
// are idle because of build_terrain: cache_get runs it with the cache locked, so every other thread
// waits. With -DFIXED, each thread takes whole regions and builds their terrain outside the lock.
//
//   cc -O2 -g -pthread tiles.c -o tiles && holdup run -- ./tiles 4

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGIONS = 24, TILES_PER_THREAD = 3000, SIDE = 64, MAX_THREADS = 64 };
enum { TERRAIN_DETAIL = 3200, RAY_STEPS = 16 };

struct terrain {
  int ready;
  uint32_t height[SIDE * SIDE];
};

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static struct terrain cache[REGIONS];

static int tile_count;
static atomic_int next_tile;
static atomic_uint checksum;

// Sums many layers of noise at each point.
static void build_terrain(struct terrain *terrain, int region) {
  uint32_t noise = (uint32_t)region + 1;
  for (int point = 0; point < SIDE * SIDE; point++) {
    uint32_t sum = 0;
    for (int layer = 0; layer < TERRAIN_DETAIL; layer++) {
      noise ^= noise << 13;
      noise ^= noise >> 17;
      noise ^= noise << 5;
      sum += noise >> 16;
    }
    terrain->height[point] = sum;
  }
  terrain->ready = 1;
}

static const struct terrain *cache_get(int region) {
  struct terrain *terrain = &cache[region];
  pthread_mutex_lock(&cache_lock);
  if (!terrain->ready) build_terrain(terrain, region);
  pthread_mutex_unlock(&cache_lock);
  return terrain;
}

// Follows a ray of light across the terrain for each pixel.
static uint32_t render_tile(const struct terrain *terrain, int tile) {
  uint32_t light = (uint32_t)tile;
  for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++)
    for (int step = 0; step < RAY_STEPS; step++) light = light * 31 + terrain->height[(light + pixel) % (SIDE * SIDE)];
  return light;
}

#ifndef FIXED
static void *worker(void *unused) {
  for (int tile = next_tile++; tile < tile_count; tile = next_tile++) {
    const struct terrain *terrain = cache_get(tile * REGIONS / tile_count);
    checksum += render_tile(terrain, tile);
  }
  return unused;
}
#else
static void *worker(void *unused) {
  const int tiles_per_region = tile_count / REGIONS;
  for (int first; (first = atomic_fetch_add(&next_tile, tiles_per_region)) < tile_count;) {
    int region = first / tiles_per_region;
    build_terrain(&cache[region], region);
    for (int tile = first; tile < first + tiles_per_region; tile++) checksum += render_tile(&cache[region], tile);
  }
  return unused;
}
#endif

int main(int argc, char **argv) {
  long threads = argc > 1 ? strtol(argv[1], NULL, 10) : 2;
  if (threads < 1 || threads > MAX_THREADS) {
    fprintf(stderr, "usage: tiles [THREADS], from 1 to %d\n", MAX_THREADS);
    return 2;
  }
  tile_count = (int)threads * TILES_PER_THREAD;

  pthread_t workers[MAX_THREADS];
  for (int i = 1; i < threads; i++)
    if (pthread_create(&workers[i], NULL, worker, NULL) != 0) {
      fputs("tiles: cannot start a thread\n", stderr);
      return 1;
    }
  worker(NULL);
  for (int i = 1; i < threads; i++) pthread_join(workers[i], NULL);
  printf("rendered %d tiles on %ld threads, checksum %08x\n", tile_count, threads, (unsigned)checksum);
  return 0;
}
