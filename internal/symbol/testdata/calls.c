int mark(void);
volatile int sink;

static inline __attribute__((always_inline)) void leaf(void) {
  sink += mark(); // @leaf
}

static inline __attribute__((always_inline)) void middle(void) {
  leaf(); // @middle
  sink++;
}

static __attribute__((noinline)) void cloned(int constant) {
  middle(); // @cloned
  sink += constant;
}

static __attribute__((cold, noinline)) void rare(void) { sink++; }

__attribute__((noinline)) void split(int count) {
  if (count > 0) {
    rare();
    sink += mark(); // @split
  }
  sink++;
}

// The linker drops this, and its DWARF then claims the addresses from zero on.
void unused(void) { __asm__ volatile(".fill 16384, 1, 0"); }

int main(int argc, char **argv) {
  (void)argv;
  cloned(7);
  split(argc);
  return 0;
}
