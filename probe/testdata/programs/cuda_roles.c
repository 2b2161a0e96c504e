/* Prints the role of each function of CUDA's that is named in its arguments. */
#include "cuda/roles.c"
#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) printf("%d\n", role_of(argv[i]));
  return 0;
}
