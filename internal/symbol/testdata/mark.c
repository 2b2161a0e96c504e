// Prints addresses as a recording would store them, one a line.
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>

static int first_bias(struct dl_phdr_info *module, size_t size, void *bias) {
  (void)size;
  *(ElfW(Addr) *)bias = module->dlpi_addr;
  return 1;
}

void mark_data(const void *address) {
  ElfW(Addr) bias = 0;
  dl_iterate_phdr(first_bias, &bias);
  printf("%lu\n", (unsigned long)((ElfW(Addr))address - bias));
}

__attribute__((noinline)) int mark(void) {
  mark_data((char *)__builtin_return_address(0) - 1);
  return 0;
}

// Stands in for clang's OpenMP runtime.
void __kmpc_fork_call(void *location, int count, void (*body)(int *, int *)) {
  (void)location, (void)count;
  int thread = 0;
  body(&thread, &thread);
}
