/* A library whose functions run while it is relocated, and before the probe's constructor. */
static void chosen(void) {}
static void (*choose(void))(void) { return chosen; }
static void indirect(void) __attribute__((ifunc("choose")));
__attribute__((constructor)) static void construct(void) { indirect(); }
