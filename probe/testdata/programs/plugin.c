/* A library that calls back through a function called NAME. */
static __attribute__((noinline)) void NAME(void (*callback)(void)) {
  callback();
  __asm__ volatile("");
}

void enter(void (*callback)(void)) {
  NAME(callback);
  __asm__ volatile("");
}
