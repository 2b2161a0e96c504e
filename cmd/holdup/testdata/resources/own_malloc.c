/* Brings its own allocator, as a program does that links one from an archive. */
#include <stddef.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size) { return __libc_malloc(size); }

int main(void) { return !malloc(1); }
